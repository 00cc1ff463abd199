#include "moduli/core/transform/montgomery.hpp"
#include "ntt/cpu/arithmetic_kernels.hpp"

#if !MODULI_HAS_VECTORS
namespace moduli::scalar {

const detail::NttKernels<u128>* new_ntt_kernels(u128 prime) {
  using L = Lanes<u128>;
  return new_first_that_fits<detail::ShoupArithmetic<L, 2>, detail::MontgomeryArithmetic<L>>(prime);
}

}  // namespace moduli::scalar
#endif
