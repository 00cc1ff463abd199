#include "moduli/core/transform/montgomery.hpp"
#include "moduli/core/transform/shoup.hpp"
#include "ntt/cuda/transform.cuh"

namespace moduli::detail {

template <>
std::unique_ptr<const GpuNtt<std::uint32_t>> make_gpu_ntt(const NttSpec<std::uint32_t>& spec, Device device) {
  using L = ScalarLanes<std::uint32_t>;
  return cuda::make_transform<ShoupArithmetic<L, 2>, ShoupArithmetic<L, 1>, MontgomeryArithmetic<L>>(spec,
                                                                                                     device);
}

}  // namespace moduli::detail
