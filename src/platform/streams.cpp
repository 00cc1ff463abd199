#include "platform/streams.hpp"

#include <cstdint>
#include <map>
#include <mutex>
#include <stdexcept>

#include "platform/cuda.hpp"

namespace moduli::detail {
namespace {

/// The default pool returns its memory at every synchronisation, and takes milliseconds to get it back.
cudaMemPool_t pool_of(Device device) {
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  const std::lock_guard lock(mutex);
  cudaMemPool_t& pool = pools[device.index];
  if (pool == nullptr) {
    const OutsideCapture allowed;
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device.index};
    check(cudaMemPoolCreate(&pool, &properties));
    std::uint64_t kept_bytes = std::uint64_t{256} << 20;
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
  }
  return pool;
}

cudaPointerAttributes attributes_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, pointer));
  return attributes;
}

}  // namespace

Device gpu_of(const void* array, std::size_t alignment) {
  require(Device::cuda());
  const cudaPointerAttributes attributes = attributes_of(array);
  if (attributes.devicePointer == nullptr) {
    throw std::invalid_argument("a DeviceSpan points to host memory: pass host data as a std::span");
  }
  if (reinterpret_cast<std::uintptr_t>(array) % alignment != 0) {
    throw std::invalid_argument("a DeviceSpan is misaligned: start it at a multiple of " +
                                std::to_string(alignment) + " bytes");
  }
  return Device::cuda(attributes.device);
}

std::shared_ptr<std::byte> stream_allocate(std::size_t bytes, Device device, Stream stream) {
  const DeviceScope scope(device);
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, bytes, pool_of(device), stream));
  return {static_cast<std::byte*>(memory), [device, stream](std::byte* spent) {
            const DeviceScope owner(device);
            cudaFreeAsync(spent, stream);
          }};
}

void stream_copy(void* to, const void* from, std::size_t bytes, Device device, Stream stream) {
  const DeviceScope scope(device);
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
  // The driver has taken pageable memory by now, but reads pinned memory later.
  if (attributes_of(to).type != cudaMemoryTypeDevice || attributes_of(from).type == cudaMemoryTypeHost) {
    check(cudaStreamSynchronize(stream));
  }
}

bool is_capturing(Stream stream) {
  cudaStreamCaptureStatus status{};
  check(cudaStreamIsCapturing(stream, &status));
  return status != cudaStreamCaptureStatusNone;
}

void synchronize(Device device, Stream stream) {
  const DeviceScope scope(device);
  check(cudaStreamSynchronize(stream));
}

}  // namespace moduli::detail
