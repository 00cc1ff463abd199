// Memory and copies in the order of a GPU's stream. Needs no CUDA header.
#pragma once

#include <cstddef>
#include <memory>

#include "moduli/device.hpp"

namespace moduli::detail {

/// The GPU that owns the array. Host memory and a misaligned pointer are errors.
Device gpu_of(const void* array, std::size_t alignment);

/// From a pool, and given back in the stream's order.
std::shared_ptr<std::byte> stream_allocate(std::size_t bytes, Device device, Stream stream);

/// In any direction. Host memory may be used again on return.
void stream_copy(void* to, const void* from, std::size_t bytes, Device device, Stream stream);

void synchronize(Device device, Stream stream);

bool is_capturing(Stream stream);

/// The caller's workspace or, if that is empty, `bytes` from the pool.
class Scratch {
 public:
  Scratch(Workspace workspace, std::size_t bytes, Device device, Stream stream)
      : pooled_(workspace.empty() ? stream_allocate(bytes, device, stream) : nullptr),
        memory_(workspace.empty() ? Workspace(pooled_.get(), bytes) : workspace) {}

  template <class T>
  [[nodiscard]] DeviceSpan<T> as() const {
    return {reinterpret_cast<T*>(memory_.data()), memory_.size() / sizeof(T)};
  }

 private:
  std::shared_ptr<std::byte> pooled_;
  Workspace memory_;
};

}  // namespace moduli::detail
