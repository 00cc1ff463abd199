// Follows a user's source in the unit that is compiled at run time, and exports its functions.
#pragma once

#include "verify/adapter.hpp"

namespace candidate {
MODULI_DEFINE_ADAPTER
}

#if defined(__CUDACC__) || defined(__HIPCC__)
#define MODULI_ENTRY extern "C" __global__
#else
#define MODULI_ENTRY extern "C"
#endif

MODULI_ENTRY void moduli_list(unsigned long long* defined) {
  *defined = moduli::verify::defined_by<candidate::ModuliAdapter>();
}

MODULI_ENTRY void moduli_evaluate(moduli::verify::Batch batch) {
  moduli::verify::evaluate<candidate::ModuliAdapter>(batch, moduli::verify::result_column);
}
