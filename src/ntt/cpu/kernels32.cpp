#include "moduli/core/transform/montgomery.hpp"
#include "ntt/cpu/arithmetic_kernels.hpp"

namespace moduli::MODULI_ISA {

const detail::NttKernels<std::uint32_t>* new_ntt_kernels(std::uint32_t prime) {
#if defined(__AVX512IFMA__)
  return avx512f::new_ntt_kernels(prime);  // IFMA has no 32-bit lanes.
#else
  using L = Lanes<std::uint32_t>;
  return new_first_that_fits<detail::ShoupArithmetic<L, 2>, detail::ShoupArithmetic<L, 1>,
                             detail::MontgomeryArithmetic<L> >(prime);
#endif
}

}  // namespace moduli::MODULI_ISA
