#include "moduli/core/transform/montgomery.hpp"
#include "ntt/cuda/transform.cuh"

namespace moduli::detail {

template <>
std::unique_ptr<const GpuNtt<u128>> make_gpu_ntt(const NttSpec<u128>& spec, Device device) {
  return cuda::make_transform<MontgomeryArithmetic<ScalarLanes<u128>>>(spec, device);
}

}  // namespace moduli::detail
