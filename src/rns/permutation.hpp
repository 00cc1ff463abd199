// Where an automorphism takes each value from.
#pragma once

#include <cstddef>
#include <cstdint>

#include "moduli/core/config.hpp"
#include "moduli/device.hpp"

namespace moduli::detail {

/// On packed rows of 2^levels words. For coefficients a source row is twice as long, and goes on with their
/// negatives.
struct Permutation {
  enum class Domain { coefficients, natural, bit_reversed };
  Domain domain;
  int levels;
  std::uint32_t factor;  ///< g, or for coefficients 1 / g, modulo 2^32.

  template <class T>
  MODULI_INLINE void move(const T* from, T* to, std::size_t index) const {
    const std::uint32_t mask = (std::uint32_t{1} << levels) - 1;
    const std::size_t row = index & ~std::size_t{mask};
    const std::uint32_t k = index & mask;
    // Value k of a transform is that at the root to the power 2 k + 1.
    to[index] = domain == Domain::coefficients
                    ? from[2 * row + (k * factor & (2 * mask + 1))]
                    : from[row + in_order((2 * in_order(k) + 1) * factor / 2 & mask)];
  }

 private:
  [[nodiscard]] MODULI_INLINE std::uint32_t in_order(std::uint32_t k) const {
    if (domain == Domain::natural) return k;
    std::uint32_t low_halves = ~0U;
    MODULI_UNROLL
    for (int half = 16; half > 0; half /= 2) {
      low_halves ^= low_halves << half;
      k = (k >> half & low_halves) | (k & low_halves) << half;
    }
    return k >> 1 >> (31 - levels);
  }
};

namespace cuda {
void permute(const Permutation& permutation, const void* from, void* to, int word_bytes, std::size_t count,
             Device device, Stream stream);
}

}  // namespace moduli::detail
