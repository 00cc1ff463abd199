// The device layer of a build without CUDA, where no GPU is ever present.
#include "moduli/device.hpp"
#include "platform/gpu_census.hpp"
#include "platform/streams.hpp"

namespace moduli {

const detail::GpuCensus& detail::gpu_census() {
  static const GpuCensus none{0, "this build has no CUDA, which needs an NVIDIA GPU and nvcc"};
  return none;
}

std::vector<GpuInfo> gpus() { return {}; }

void* detail::device_allocate(Device device, std::size_t /*count*/, std::size_t /*element_bytes*/) {
  require(Device::cuda(device.index));
  return nullptr;
}

void detail::device_free(void* /*pointer*/) noexcept {}

void detail::device_copy(void* /*to*/, const void* /*from*/, std::size_t bytes) {
  if (bytes != 0) require(Device::cuda());
}

Device detail::gpu_of(const void* /*array*/, std::size_t /*alignment*/) {
  require(Device::cuda());
  return Device::cuda();
}

std::shared_ptr<std::byte> detail::stream_allocate(std::size_t /*bytes*/, Device device, Stream /*stream*/) {
  require(device);
  return nullptr;
}

void detail::stream_copy(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/, Device device,
                         Stream /*stream*/) {
  require(device);
}

bool detail::is_capturing(Stream /*stream*/) { return false; }

void detail::synchronize(Device device, Stream /*stream*/) { require(device); }

}  // namespace moduli
