#include "moduli/core/transform/doubles.hpp"
#include "moduli/core/transform/ifma.hpp"
#include "moduli/core/transform/montgomery.hpp"
#include "ntt/cpu/arithmetic_kernels.hpp"

namespace moduli::MODULI_ISA {

const detail::NttKernels<std::uint64_t>* new_ntt_kernels(std::uint64_t prime) {
  using L = Lanes<std::uint64_t>;
  using detail::ShoupArithmetic;
#if defined(__AVX512IFMA__)
  if (detail::bit_length(prime) > 62) return avx512f::new_ntt_kernels(prime);  // IFMA does not help there.
  return new_first_that_fits<detail::RoomyIfmaArithmetic<L, 45>, detail::RoomyIfmaArithmetic<L, 47>,
                             detail::IfmaArithmetic<L>, ShoupArithmetic<L, 3, true>,
                             ShoupArithmetic<L, 2, true>>(prime);
#elif MODULI_HAS_VECTORS
  if (prime == detail::goldilocks) return new_first_that_fits<detail::MontgomeryArithmetic<L, true>>(prime);
  return new_first_that_fits<detail::DoubleArithmetic<L>, ShoupArithmetic<L, 3, true>,
                             ShoupArithmetic<L, 2, true>, detail::MontgomeryArithmetic<L>>(prime);
#else
  return new_first_that_fits<ShoupArithmetic<L, 2>, detail::MontgomeryArithmetic<L>>(prime);
#endif
}

}  // namespace moduli::MODULI_ISA
