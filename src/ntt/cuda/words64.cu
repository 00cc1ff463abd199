#include "moduli/core/transform/doubles.hpp"
#include "moduli/core/transform/montgomery.hpp"
#include "moduli/core/transform/shoup.hpp"
#include "ntt/cuda/transform.cuh"

namespace moduli::detail {

template <>
std::unique_ptr<const GpuNtt<std::uint64_t>> make_gpu_ntt(const NttSpec<std::uint64_t>& spec, Device device) {
  using L = ScalarLanes<std::uint64_t>;
  if (auto transform = cuda::make_goldilocks_transform(spec, device)) return transform;
  if (has_quick_doubles(device) && bit_length(spec.prime) <= DoubleArithmetic<L>::max_bits) {
    return cuda::make_transform<DoubleArithmetic<L>>(spec, device);
  }
  return cuda::make_transform<ShoupArithmetic<L, 3, true>, ShoupArithmetic<L, 2>, MontgomeryArithmetic<L>>(
      spec, device);
}

}  // namespace moduli::detail
