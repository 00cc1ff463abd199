// The reductions behind Modulus and Residue. R is 2^width, and a modulus m of 0 stands for R.
#pragma once

#include "moduli/core/optional.hpp"
#include "moduli/core/wide.hpp"

/// Keeps a branch that is seldom taken from becoming a selection, as [[unlikely]] does not.
#if MODULI_IN_KERNEL
#define MODULI_RARELY(condition) (condition)
#else
#define MODULI_RARELY(condition) __builtin_expect_with_probability(condition, 0, 0.999)
#endif

namespace moduli::detail {

/// Checks a caller's modulus, and returns it as a word.
template <Word T, Integer I>
MODULI_INLINE constexpr T checked_modulus(I m) {
  if (is_negative(m) || m == 0) fail<std::invalid_argument>("the modulus is 0 or negative: use 1 or more");
  if constexpr (sizeof(I) > sizeof(T)) {
    if (((magnitude(m) - 1) >> width<T>) != 0) {
      fail<std::invalid_argument>("the modulus is too large for its word: use words of 64 or 128 bits");
    }
  }
  return static_cast<T>(magnitude(m));
}

/// a - b, plus m if that is negative.
template <Word T>
MODULI_INLINE constexpr T sub_reduced(T a, T b, T m) {
  MODULI_ON_X86(width<T> >= 64, sub_reduced(a, b, m))
  return if_below<T>(a, b, a - b + m, a - b);
}

/// a and b are below m. Their sum may not fit a word, so this subtracts.
template <Word T>
MODULI_INLINE constexpr T add_reduced(T a, T b, T m) {
  return sub_reduced<T>(a, m - b, m);
}

/// Any integer modulo m, by plain division.
template <Word T, Integer I>
MODULI_INLINE constexpr T remainder(I x, T m) {
  const auto size = magnitude(x);
  const auto rest = static_cast<T>(m == 0 || size < m ? size : size % m);
  return is_negative(x) ? sub_reduced<T>(0, rest, m) : rest;
}

template <Word T>
MODULI_FN constexpr T gcd(T a, T b) {
  return b == 0 ? a : gcd<T>(b, a % b);
}

/// The inverse of a, which is below m, by Euclid's algorithm.
template <Word T>
MODULI_FN constexpr Optional<T> invert(T a, T m) {
  if (a <= 1) return a == 1 || m == 1 ? Optional<T>(a) : Optional<T>();
  // The first step starts from m - a, since m itself may not fit a word.
  T rest = (m - a) % a;
  T rest_factor = (m - a) / a + 1;
  T factor = 1;
  // With a0 the argument: a = factor a0, and rest = -rest_factor a0.
  for (;;) {
    if (rest <= 1) return rest == 1 ? Optional<T>(m - rest_factor) : Optional<T>();
    factor += a / rest * rest_factor;
    a %= rest;
    if (a <= 1) return a == 1 ? Optional<T>(factor) : Optional<T>();
    rest_factor += rest / a * factor;
    rest %= a;
  }
}

/// 1 / odd modulo R. The first guess has 5 right bits, and each Newton step doubles them.
template <Word T>
MODULI_INLINE constexpr T word_inverse(T odd) {
  T inverse = (3 * odd) ^ 2;
  for (int bits = 5; bits < width<T>; bits *= 2) inverse *= 2 - odd * inverse;
  return inverse;
}

/// m without its factors of two.
template <Word T>
MODULI_INLINE constexpr T odd_part(T m) {
  return m == 0 ? 1 : m >> trailing_zeros(m);
}

/// Montgomery's reduction, for any odd modulus that fits a word.
template <Word T>
struct Montgomery {
  T odd;
  T inverse;  ///< word_inverse(odd)

  /// x / R mod odd, for x.high below odd. The low words cancel, so there is no carry.
  [[nodiscard]] MODULI_INLINE constexpr T reduce(Wide<T> x) const {
    return sub_reduced(x.high, mul_high<T>(x.low * inverse, odd), odd);
  }
  /// a b / R mod odd. One of a and b is below odd.
  [[nodiscard]] MODULI_INLINE constexpr T mul(T a, T b) const {
    if constexpr (width<T> == 128) {
      return reduce(mul_wide(a, b));
    } else {
      // In this order the two high products run side by side, and a loop over a finds b inverse once.
      const T high = mul_high(a, b);
      return sub_reduced(high, mul_high<T>(a * (b * inverse), odd), odd);
    }
  }
};

/// Barrett's reduction, for any modulus, in the form of Moeller and Granlund ("Improved division by
/// invariant integers", algorithm 4). For m = R the divisor is 0, and every formula keeps the low word.
template <Word T>
class Barrett {
 public:
  MODULI_FN constexpr explicit Barrett(T word)
      : shift_(word == 0 ? 0 : width<T> - bit_length(word)),
        divisor_(word << shift_),
        reciprocal_(word == 0 ? 0 : divide<T>({~divisor_, ~T{0}}, divisor_).quotient) {}

  /// a b mod m, for a below m.
  [[nodiscard]] MODULI_INLINE constexpr T mul(T a, T b) const {
    return divide_shifted(mul_wide<T>(a << shift_, b)).remainder;
  }
  /// a R / m, for a below m. The quotient means nothing for m = R.
  [[nodiscard]] MODULI_INLINE constexpr Division<T> divide_high(T a) const {
    return divide_shifted({a << shift_, 0});
  }

 private:
  [[nodiscard]] MODULI_INLINE constexpr Division<T> divide_shifted(Wide<T> x) const {
    const Wide<T> estimate = mul_wide(x.high, reciprocal_) + Wide<T>{x.high + 1, x.low};
    T quotient = estimate.high;
    T rest = x.low - quotient * divisor_;
    quotient -= T{estimate.low < rest};
    rest = if_below<T>(estimate.low, rest, rest + divisor_, rest);
    if (MODULI_RARELY(rest >= divisor_)) {
      ++quotient;
      rest -= divisor_;
    }
    return {quotient, rest >> shift_};
  }

  int shift_;
  T divisor_;     // m, shifted until its top bit is set.
  T reciprocal_;  // floor((R^2 - 1) / divisor) - R
};

/// x mod m for one word, with reciprocal = floor((R - 1) / m). The quotient is short by at most one.
template <Word T>
MODULI_INLINE constexpr T reduce_word(T x, T m, T reciprocal) {
  return sub_reduced<T>(x - mul_high(x, reciprocal) * m, m, m);
}

/// Shoup's product a b mod m, for any a, with b below m and quotient = floor(b R / m).
/// Write a quotient = q R + f. Then a b - (q + 1) m lies in [f m / R - m, f m / R), so as a word it is
/// above f just when it is negative. That needs no spare bit.
template <Word T>
MODULI_INLINE constexpr T shoup_product(T a, T b, T quotient, T m) {
  const Wide<T> estimate = mul_wide(a, quotient);
  const T rest = a * b - estimate.high * m;
  return if_below<T>(estimate.low, rest - m, rest, rest - m);
}

}  // namespace moduli::detail
