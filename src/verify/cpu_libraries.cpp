// Compiled with -fno-builtin, so that the vendor's functions are really libm's.
#include "verify/backend.hpp"
#include "verify/libraries.hpp"

namespace moduli::verify {

void run_core_on_cpu(const Batch& batch) { evaluate<core::ModuliAdapter>(batch, core_column); }
void run_vendor_on_cpu(const Batch& batch) { evaluate<vendor::ModuliAdapter>(batch, result_column); }

}  // namespace moduli::verify
