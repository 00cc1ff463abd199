#pragma once

#include <random>
#include <utility>

#include "moduli/moduli.hpp"

namespace moduli::cli {

/// Random residues where the work will run, so that no copy is timed.
template <class T>
class Operand {
 public:
  Operand(std::size_t size, T modulus, Device device) : host_(size) {
    std::mt19937_64 random(size);
    for (T& x : host_) x = static_cast<T>((u128{random()} << 64 | random()) % modulus);
    if (device.is_cuda()) gpu_ = DeviceArray<T>(std::exchange(host_, {}), device);
  }

  // Calls work with a std::span or a DeviceSpan, and waits for the last call.
  template <class Work>
  void repeat(std::size_t repeats, const Work& work) {
    for (; repeats > 0; --repeats) host_.empty() ? work(gpu_.span()) : work(std::span(host_));
    if (T first{}; host_.empty()) detail::device_copy(&first, gpu_.data(), sizeof first);
  }

 private:
  std::vector<T> host_;
  DeviceArray<T> gpu_;
};

}  // namespace moduli::cli
