#include "ntt/cuda/streams.hpp"

#include <cstdint>
#include <map>
#include <mutex>

namespace moduli::detail::cuda {
namespace {

/// The default pool returns its memory at every synchronisation, and takes milliseconds to get it back.
cudaMemPool_t pool_of(Device device) {
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  const std::lock_guard lock(mutex);
  cudaMemPool_t& pool = pools[device.index];
  if (pool == nullptr) {
    const SetUpStream allowed_during_capture;
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device.index};
    check(cudaMemPoolCreate(&pool, &properties));
    std::uint64_t kept_bytes = std::uint64_t{256} << 20;
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
  }
  return pool;
}

}  // namespace

Scratch::Scratch(Workspace workspace, std::size_t bytes, Device device, Stream stream)
    : memory_(workspace), stream_(stream), pooled_(workspace.empty()) {
  if (!pooled_) return;
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, bytes, pool_of(device), stream));
  memory_ = {static_cast<std::byte*>(memory), bytes};
}

Scratch::~Scratch() {
  if (pooled_) cudaFreeAsync(memory_.data(), stream_);
}

SetUpStream::SetUpStream() {
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  cudaThreadExchangeStreamCaptureMode(&capture_mode_);
}

SetUpStream::~SetUpStream() {
  cudaStreamDestroy(stream_);
  cudaThreadExchangeStreamCaptureMode(&capture_mode_);
}

}  // namespace moduli::detail::cuda
