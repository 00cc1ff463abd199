// A transform's description, and each back end's tables once they have been used.
#pragma once

#include <atomic>
#include <bit>
#include <map>
#include <mutex>

#include "ntt/mixed.hpp"

namespace moduli::detail {

/// Whether the back ends take the length themselves.
inline bool is_direct(std::size_t length) { return length > 1 && std::has_single_bit(length); }

template <class T>
class NttPlan {
 public:
  explicit NttPlan(const NttSpec<T>& spec) : spec_(spec) {}

  [[nodiscard]] const NttSpec<T>& spec() const { return spec_; }

  [[nodiscard]] const CpuNtt<T>& cpu() const {
    if (!cpu_ready_.load(std::memory_order_acquire)) {
      const std::lock_guard lock(mutex_);
      if (!cpu_) cpu_ = is_direct(spec_.length) ? make_cpu_ntt(spec_, isa_) : make_mixed_cpu_ntt(spec_);
      cpu_ready_.store(true, std::memory_order_release);
    }
    return *cpu_;
  }

  [[nodiscard]] const GpuNtt<T>& gpu(Device device) const {
    const std::lock_guard lock(mutex_);
    auto& tables = gpus_[device.index];
    if (!tables)
      tables = is_direct(spec_.length) ? make_gpu_ntt(spec_, device) : make_mixed_gpu_ntt(spec_, device);
    return *tables;
  }

  /// A graph may read its tables at any later time, so a cache must keep it.
  void mark_captured() const { captured_ = true; }
  [[nodiscard]] bool is_captured() const { return captured_; }

 private:
  NttSpec<T> spec_;
  Isa isa_ = isa();
  mutable std::mutex mutex_;
  mutable std::atomic<bool> captured_ = false;
  mutable std::atomic<bool> cpu_ready_ = false;
  mutable std::unique_ptr<const CpuNtt<T>> cpu_;
  mutable std::map<int, std::unique_ptr<const GpuNtt<T>>> gpus_;
};

/// The plans of the shares have one length and order. On a GPU, factors that are not prepared are spent.
template <class T>
void run(const NttCall<T>& call, std::span<const Share<NttPlan<T>>> shares, Device device, Stream stream);

template <class T>
void run(const NttCall<T>& call, const NttPlan<T>& plan, Device device, Stream stream) {
  const Share<NttPlan<T>> all{&plan};
  run<T>(call, {&all, 1}, device, stream);
}

}  // namespace moduli::detail
