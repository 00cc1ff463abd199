// The transform's GPU back end in a build without CUDA, where no GPU is ever present.
#include "ntt/backend.hpp"

namespace moduli::detail {

template <class T>
std::unique_ptr<const GpuNtt<T>> make_gpu_ntt(const NttSpec<T>& /*spec*/, Device device) {
  require(device);
  return nullptr;
}

template std::unique_ptr<const GpuNtt<std::uint32_t>> make_gpu_ntt(const NttSpec<std::uint32_t>&, Device);
template std::unique_ptr<const GpuNtt<std::uint64_t>> make_gpu_ntt(const NttSpec<std::uint64_t>&, Device);
template std::unique_ptr<const GpuNtt<u128>> make_gpu_ntt(const NttSpec<u128>&, Device);

}  // namespace moduli::detail
