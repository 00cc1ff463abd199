// Exact products of integers that are held in doubles. L supplies fma.
#pragma once

#include <cstdint>

#include "moduli/core/config.hpp"

namespace moduli::detail {

/// Added to a number within 2^51 of zero, it rounds it, and leaves that integer plus rounder_bits as the
/// bits.
inline constexpr double rounder = 0x1.8p52;
inline constexpr std::uint64_t rounder_bits = 0x4338'0000'0000'0000;

/// The integer nearest to a b, which is within 2^51 of zero.
template <class L, class Reals>
MODULI_INLINE Reals rounded_product(Reals a, Reals b) {
  return L::fma(a, b, rounder - Reals{}) - rounder;
}

/// a b - quotient m. It is exact if it, and the rounding error of a b, are within 2^52 of zero.
template <class L, class Reals>
MODULI_INLINE Reals product_remainder(Reals a, Reals b, Reals quotient, Reals m) {
  const Reals high = a * b;
  const Reals low = L::fma(a, b, -high);
  return L::fma(-quotient, m, high) + low;
}

}  // namespace moduli::detail
