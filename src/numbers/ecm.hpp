// Lenstra's elliptic curve method.
#pragma once

#include "moduli/core/word.hpp"

namespace moduli::detail {

template <Word T>
constexpr T gcd(T a, T b) {
  return b == 0 ? a : gcd<T>(b, a % b);
}

/// A proper divisor of n, which is composite, not a square, and has no factor below 2^10.
u128 divisor_by_ecm(u128 n);

}  // namespace moduli::detail
