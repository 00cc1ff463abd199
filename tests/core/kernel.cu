#include "core/cases.hpp"
#include "platform/cuda.hpp"

namespace moduli::test {
namespace {

constexpr unsigned block_threads = 64;

template <class T>
__global__ void evaluate_all(Case<T>* cases, std::size_t count) {
  const std::size_t index = blockIdx.x * block_threads + threadIdx.x;
  if (index < count) evaluate(cases[index]);
}

__global__ void make_modulus(std::int64_t m, std::uint32_t* out) {
  constexpr Modulus<unsigned long long> constant{998'244'353};
  *out = Modulus<std::uint32_t>(m).reduce(constant.pow(3, m));
}

}  // namespace

template <class T>
void evaluate_in_kernel(std::vector<Case<T>>& cases) {
  const DeviceArray<Case<T>> on_gpu(cases);
  evaluate_all<<<cases.size() / block_threads + 1, block_threads>>>(on_gpu.data(), cases.size());
  detail::check(cudaGetLastError());
  cases = on_gpu.to_host();
}

template void evaluate_in_kernel(std::vector<Case<std::uint32_t>>&);
template void evaluate_in_kernel(std::vector<Case<std::uint64_t>>&);
template void evaluate_in_kernel(std::vector<Case<u128>>&);

bool kernel_accepts_modulus(std::int64_t m) {
  const DeviceArray<std::uint32_t> out(1);
  make_modulus<<<1, 1>>>(m, out.data());
  return cudaDeviceSynchronize() == cudaSuccess;
}

}  // namespace moduli::test
