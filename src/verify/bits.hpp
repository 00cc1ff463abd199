// The bits of a float or a double.
#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "moduli/core/config.hpp"

namespace moduli::verify {

template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T>
struct Format {
  static constexpr int precision = std::numeric_limits<T>::digits;
  static constexpr int fraction_bits = precision - 1;
  static constexpr int max_exponent = std::numeric_limits<T>::max_exponent - 1;  ///< Also the bias.
  static constexpr int least_exponent = 1 - max_exponent - fraction_bits;        ///< Of the least subnormal.
  static constexpr Bits<T> sign = Bits<T>{1} << (8 * sizeof(T) - 1);
  static constexpr Bits<T> leading_one = Bits<T>{1} << fraction_bits;
  static constexpr Bits<T> infinity = sign - leading_one;
  static constexpr Bits<T> one = max_exponent * leading_one;
};

template <class T>
MODULI_INLINE Bits<T> bits_of(T x) {
  Bits<T> bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

template <class T>
MODULI_INLINE T from_bits(Bits<T> bits) {
  T x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

template <class T>
MODULI_INLINE Bits<T> sign_bit(T x) {
  return bits_of(x) & Format<T>::sign;
}

template <class T>
MODULI_INLINE Bits<T> magnitude_bits(T x) {
  return bits_of(x) & ~Format<T>::sign;
}

template <class T>
MODULI_INLINE T with_sign_of(T sign, T magnitude) {
  return from_bits<T>(sign_bit(sign) | magnitude_bits(magnitude));
}

template <class T>
MODULI_INLINE bool is_zero(T x) {
  return magnitude_bits(x) == 0;
}

template <class T>
MODULI_INLINE bool is_finite(T x) {
  return magnitude_bits(x) < Format<T>::infinity;
}

template <class T>
MODULI_INLINE bool is_nan(T x) {
  return magnitude_bits(x) > Format<T>::infinity;
}

template <class T>
MODULI_INLINE T infinity() {
  return from_bits<T>(Format<T>::infinity);
}

template <class T>
MODULI_INLINE T quiet_nan() {
  return from_bits<T>(Format<T>::infinity | Format<T>::leading_one / 2);
}

/// floor(log2 |x|) for a normal x. Zero and the subnormals have one less than the least of those.
template <class T>
MODULI_INLINE int exponent_of(T x) {
  return static_cast<int>(magnitude_bits(x) >> Format<T>::fraction_bits) - Format<T>::max_exponent;
}

/// The value that many bit patterns further from zero.
template <class T>
MODULI_INLINE T stepped(T x, int steps) {
  return from_bits<T>(bits_of(x) + steps);
}

/// A key that sorts all values, -0 just below +0.
template <class T>
MODULI_INLINE Bits<T> rank_of(T x) {
  if constexpr (std::is_integral_v<T>) {
    return bits_of(x) ^ Bits<T>{1} << (8 * sizeof(T) - 1);
  } else {
    return sign_bit(x) != 0 ? ~bits_of(x) : bits_of(x) | Format<T>::sign;
  }
}

/// Bit for bit, but any NaN equals any NaN.
template <class T>
MODULI_INLINE bool identical(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return a == b;
  } else {
    return (bits_of(a) == bits_of(b)) | (is_nan(a) & is_nan(b));
  }
}

/// The steps from a to b among the values of T. A NaN is infinitely far from a number.
template <class T>
MODULI_INLINE double distance(T a, T b) {
  if (identical(a, b)) return 0;
  if constexpr (!std::is_integral_v<T>) {
    if (is_nan(a) || is_nan(b)) return infinity<double>();
  }
  return static_cast<double>(rank_of(a) > rank_of(b) ? rank_of(a) - rank_of(b) : rank_of(b) - rank_of(a));
}

/// Device code cannot call std::min or std::max.
template <class T>
MODULI_INLINE T lesser(T a, T b) {
  return a < b ? a : b;
}

template <class T>
MODULI_INLINE T greater(T a, T b) {
  return a < b ? b : a;
}

}  // namespace moduli::verify
