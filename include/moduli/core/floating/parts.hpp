// Signs, exponents and whole parts. V is a Single, or a batch of vector registers.
#pragma once

#include "moduli/core/floating/format.hpp"

namespace moduli::detail {

template <class V>
using FormatOf = Format<typename V::Lane>;

/// 2^N
template <class V, int N>
inline constexpr typename V::Lane power_in = two_to_the<typename V::Lane, N>;

/// From here up, every number is whole.
template <class V>
inline constexpr typename V::Lane all_whole = power_in<V, FormatOf<V>::digits - 1>;

/// A zero of the same sign.
template <class V>
MODULI_INLINE constexpr V sign_of(const V& x) {
  return x & -typename V::Lane{0};
}

template <class V>
MODULI_INLINE constexpr auto is_finite(const V& x) {
  return abs(x) < FormatOf<V>::infinity;
}

/// AVX-512 has instructions for the next two.
template <class V>
concept SplitsInHardware = requires(V x) {
  x.exponent();
};

/// x 2^n, for a whole n within the normal range.
template <class V>
MODULI_INLINE constexpr V shifted(const V& x, const V& n) {
  if constexpr (SplitsInHardware<V>) {
    return x.times_two_to(n);
  } else {
    return x * ((n + (all_whole<V> + FormatOf<V>::max_exponent)) << (FormatOf<V>::digits - 1));
  }
}

/// A positive finite number, subnormal or not, as significand 2^(exponent + 1 - digits).
template <class V>
class Split {
 public:
  MODULI_INLINE constexpr explicit Split(const V& x)
      : is_subnormal_(x < least_normal), normal_(x * choose(is_subnormal_, V(power_in<V, digits>), V(1))) {}

  /// A whole number of `digits` bits.
  [[nodiscard]] MODULI_INLINE constexpr V significand() const { return (normal_ ^ binade()) | all_whole<V>; }

  [[nodiscard]] MODULI_INLINE constexpr V exponent() const {
    constexpr auto offset = all_whole<V> + FormatOf<V>::max_exponent;
    return (normal_ >> (digits - 1) | all_whole<V>)-choose(is_subnormal_, V(offset + digits), V(offset));
  }

  /// Another significand, at this number's scale.
  [[nodiscard]] MODULI_INLINE constexpr V scaled(const V& significand) const {
    return significand * choose(is_subnormal_, V(power_in<V, 1 - 2 * digits>), V(power_in<V, 1 - digits>)) *
           binade();
  }

 private:
  static constexpr int digits = FormatOf<V>::digits;
  static constexpr auto least_normal = power_in<V, 1 - FormatOf<V>::max_exponent>;

  [[nodiscard]] MODULI_INLINE constexpr V binade() const { return normal_ & FormatOf<V>::infinity; }

  typename V::Mask is_subnormal_;
  V normal_;
};

template <SplitsInHardware V>
class Split<V> {
 public:
  MODULI_INLINE explicit Split(const V& x) : x_(x) {}
  [[nodiscard]] MODULI_INLINE V significand() const { return x_.mantissa() * all_whole<V>; }
  [[nodiscard]] MODULI_INLINE V exponent() const { return x_.exponent(); }
  [[nodiscard]] MODULI_INLINE V scaled(const V& significand) const {
    return significand.times_two_to(exponent() - (FormatOf<V>::digits - 1));
  }

 private:
  V x_;
};

template <class V>
MODULI_INLINE constexpr V rounded_down(const V& x) {
  return x.template rounded<Rounding::down>();
}

template <class V>
MODULI_INLINE constexpr V truncated(const V& x) {
  return x.template rounded<Rounding::to_zero>();
}

/// Halves go away from zero. Adding 1/2 itself would take the number just below it to 1.
template <class V>
MODULI_INLINE constexpr V rounded_away(const V& x) {
  constexpr auto nearly_half = power_in<V, -1> - power_in<V, -1 - FormatOf<V>::digits>;
  return truncated(x + (sign_of(x) | nearly_half));
}

template <class V>
MODULI_INLINE constexpr V fraction_of(const V& x) {
  const V whole = truncated(x);
  return choose(x == whole, sign_of(x), x - whole);
}

template <class V>
MODULI_INLINE constexpr V positive_difference(const V& x, const V& y) {
  return choose(x <= y, V(0), x - y);
}

/// The whole number nearest to a b, which is below 2^(digits - 2) in magnitude.
template <class V>
MODULI_INLINE constexpr V nearest_to_product(const V& a, const V& b) {
  constexpr auto shifter = all_whole<V> + all_whole<V> / 2;
  return V::fma(a, b, shifter) - shifter;
}

}  // namespace moduli::detail
