// Products of natural numbers of any size, in 64-bit limbs with the least significant first.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "moduli/device.hpp"

namespace moduli {

/// `out` has a.size() + b.size() limbs, at most 2^30, and may overlap the factors.
void multiply(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b,
              std::span<std::uint64_t> out, Device device = Device::cpu());

std::vector<std::uint64_t> multiply(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b,
                                    Device device = Device::cpu());

inline std::vector<std::uint64_t> square(std::span<const std::uint64_t> a, Device device = Device::cpu()) {
  return multiply(a, a, device);
}

}  // namespace moduli
