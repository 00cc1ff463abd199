#pragma once

#include <random>
#include <utility>

#include "moduli/moduli.hpp"

namespace moduli::cli {

/// An array where the work will run, so that no copy is timed.
template <class T>
class Operand {
 public:
  Operand(std::vector<T> values, Device device) : host_(std::move(values)) {
    if (device.is_cuda()) gpu_ = DeviceArray<T>(std::exchange(host_, {}), device);
  }
  /// For work that only writes.
  Operand(std::size_t size, Device device) : host_(device.is_cuda() ? 0 : size) {
    if (device.is_cuda()) gpu_ = DeviceArray<T>(size, device);
  }
  /// Of random residues.
  Operand(std::size_t size, T modulus, Device device) : Operand(residues(size, modulus), device) {}

  // Calls work with a std::span or a DeviceSpan, and waits for the last call.
  template <class Work>
  void repeat(std::size_t repeats, const Work& work) {
    for (; repeats > 0; --repeats) host_.empty() ? work(gpu_.span()) : work(std::span(host_));
    if (T first{}; host_.empty()) detail::device_copy(&first, gpu_.data(), sizeof first);
  }

 private:
  static std::vector<T> residues(std::size_t size, T modulus) {
    std::mt19937_64 random(size);
    std::vector<T> values(size);
    for (T& x : values) x = static_cast<T>((u128{random()} << 64 | random()) % modulus);
    return values;
  }

  std::vector<T> host_;
  DeviceArray<T> gpu_;
};

}  // namespace moduli::cli
