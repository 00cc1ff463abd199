#include "platform/cuda.hpp"

#include "moduli/runtime.hpp"
#include "platform/gpu_census.hpp"
#include "platform/memory.hpp"

namespace moduli {
namespace detail {

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Reported here, so it must not fail a later call.
  if (status == cudaErrorMemoryAllocation) {
    throw OutOfMemory("the GPU is out of memory: use a smaller size, or the cpu");
  }
  throw std::runtime_error(std::string("CUDA failed: ") + cudaGetErrorString(status));
}

const GpuCensus& gpu_census() {
  static const GpuCensus census = []() -> GpuCensus {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess) return {count, "no GPU was found"};
    cudaGetLastError();
    if (status != cudaErrorInsufficientDriver) return {0, cudaGetErrorString(status)};
    return {0, "there is no NVIDIA driver for CUDA " + std::to_string(CUDART_VERSION / 1000)};
  }();
  return census;
}

int attribute(Device device, cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device.index));
  return value;
}

DeviceScope::DeviceScope(Device device) : current_(device.index) {
  if (!device.is_cuda()) throw std::invalid_argument("device memory needs a GPU: use Device::cuda()");
  require(device);
  check(cudaGetDevice(&previous_));
  if (current_ != previous_) check(cudaSetDevice(current_));
}

DeviceScope::~DeviceScope() {
  if (current_ != previous_) cudaSetDevice(previous_);
}

void* device_allocate(Device device, std::size_t count, std::size_t element_bytes) {
  const DeviceScope scope(device);
  const u128 bytes = u128{count} * element_bytes;
  void* memory = nullptr;
  const cudaError_t status = bytes > SIZE_MAX ? cudaErrorMemoryAllocation : cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    std::size_t available = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&available, &total));
    throw OutOfMemory("an array of " + format_bytes(bytes) + " does not fit on " + to_string(device) +
                      ", which has " + format_bytes(available) + " free: use a smaller size, or the cpu");
  }
  check(status);
  return memory;
}

void device_free(void* pointer) noexcept {
  const OutsideCapture allowed;
  cudaFree(pointer);
}

void device_copy(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  // A copy from pageable memory may return before it lands, and a non-blocking stream would not wait for it.
  check(cudaStreamSynchronize(nullptr));
}

}  // namespace detail

std::vector<GpuInfo> gpus() {
  std::vector<GpuInfo> found;
  for (int index = 0; index < detail::gpu_census().count; ++index) {
    cudaDeviceProp properties{};
    detail::check(cudaGetDeviceProperties(&properties, index));
    found.push_back({Device::cuda(index), properties.name, properties.totalGlobalMem});
  }
  return found;
}

}  // namespace moduli
