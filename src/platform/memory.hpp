// Host memory for kernels, and the refusal of sizes that do not fit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "moduli/core/config.hpp"

namespace moduli::detail {

/// The least of the machine's memory, the control group's limit and the process's own.
std::size_t host_memory_limit();

/// Throws OutOfMemory, naming the job, if it needs more than host_memory_limit().
void require_host_memory(u128 bytes, std::string_view job);

/// "1.5 GiB"
std::string format_bytes(u128 bytes);

/// Aligned to a cache line; large blocks ask for huge pages. Release it with std::free.
void* allocate_aligned(std::size_t count, std::size_t element_bytes);

/// The same, for one call. The last block of up to 256 MiB is kept for the next, since fresh pages cost about
/// as much as a transform of them.
std::shared_ptr<std::byte> allocate_scratch(std::size_t count, std::size_t element_bytes);

/// The whole elements before the next cache line starts. A store that crosses one takes twice as long.
inline std::size_t elements_before_line(const void* first, std::size_t element_bytes) {
  return (0 - reinterpret_cast<std::uintptr_t>(first)) % 64 / element_bytes;
}

/// An aligned array of trivial values, not initialised.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size)
      : data_(static_cast<T*>(allocate_aligned(size, sizeof(T)))), size_(size) {}
  Buffer(Buffer&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Buffer() { std::free(data_); }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  T& operator[](std::size_t index) const { return data_[index]; }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace moduli::detail
