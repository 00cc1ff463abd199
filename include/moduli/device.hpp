// Devices and their memory. Needs no CUDA header.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

struct CUstream_st;

namespace moduli {

/// A cudaStream_t. Null is the default stream.
using Stream = CUstream_st*;

struct Device {
  enum class Kind { cpu, cuda };
  Kind kind = Kind::cpu;
  int index = 0;

  static constexpr Device cpu() { return {}; }
  static constexpr Device cuda(int index = 0) { return {Kind::cuda, index}; }
  /// "cpu", "cuda" or "cuda:N". A device that this machine lacks is an error.
  static Device parse(std::string_view name);

  [[nodiscard]] constexpr bool is_cuda() const { return kind == Kind::cuda; }
  friend constexpr bool operator==(Device, Device) = default;
};

std::string to_string(Device device);

/// Throws, with the reason and the devices that would work, unless the device is present.
void require(Device device);

struct GpuInfo {
  Device device;
  std::string name;
  std::size_t memory_bytes;
};

/// The usable GPUs: none without a driver, or in a build without CUDA.
std::vector<GpuInfo> gpus();

/// An array in a GPU's memory, owned elsewhere.
template <class T>
class DeviceSpan {
 public:
  constexpr DeviceSpan() = default;
  constexpr DeviceSpan(T* pointer, std::size_t size) : data_(pointer), size_(size) {}
  template <class U>
  requires std::is_same_v<const U, T>
  constexpr DeviceSpan(DeviceSpan<U> other) : data_(other.data()), size_(other.size()) {}

  [[nodiscard]] constexpr T* data() const { return data_; }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  [[nodiscard]] constexpr DeviceSpan subspan(std::size_t offset, std::size_t count) const {
    return {data_ + offset, count};
  }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

/// Scratch space in a GPU's memory. If it is empty, a call takes what it needs from a pool.
using Workspace = DeviceSpan<std::byte>;

namespace detail {
void* device_allocate(Device device, std::size_t count, std::size_t element_bytes);
void device_free(void* pointer) noexcept;
/// In either direction, after the work on the default stream; complete on return.
void device_copy(void* to, const void* from, std::size_t bytes);
}  // namespace detail

/// An array in a GPU's memory, owned here.
template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;
  /// The values are not initialised.
  explicit DeviceArray(std::size_t size, Device device = Device::cuda())
      : data_(static_cast<T*>(detail::device_allocate(device, size, sizeof(T)))), size_(size) {}
  explicit DeviceArray(std::span<const T> values, Device device = Device::cuda())
      : DeviceArray(values.size(), device) {
    detail::device_copy(data(), values.data(), values.size_bytes());
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return data_ ? size_ : 0; }
  [[nodiscard]] DeviceSpan<T> span() const { return {data(), size()}; }
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(size());
    detail::device_copy(values.data(), data(), size() * sizeof(T));
    return values;
  }

 private:
  struct Free {
    void operator()(T* pointer) const noexcept { detail::device_free(pointer); }
  };
  std::unique_ptr<T, Free> data_;
  std::size_t size_ = 0;
};

}  // namespace moduli
