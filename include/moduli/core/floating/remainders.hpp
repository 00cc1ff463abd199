// Exact remainders of floating numbers, in a time that does not grow with the quotient. p is the type's
// digits.
#pragma once

#include "moduli/core/floating/parts.hpp"

namespace moduli::detail {

/// The quotient is a whole number that agrees with the true one modulo 8.
template <class V>
struct RealDivision {
  V remainder;
  V quotient;
};

/// Products modulo a whole number m of p bits. Residues are signed, and within 0.57 m of zero.
template <class V>
class RealModulus {
 public:
  /// A residue, or a significand, may be shifted by so many bits and reduced in one step.
  static constexpr int step = FormatOf<V>::digits - 4;

  MODULI_INLINE constexpr explicit RealModulus(const V& m) : m_(m), inverse_(m.reciprocal()) {}

  /// For |x| below 2^(step + 1) m. The reciprocal's error adds |x| 2^-p to the half of m that is left.
  [[nodiscard]] MODULI_INLINE constexpr RealDivision<V> divide(const V& x) const {
    const V quotient = nearest_to_product(x, inverse_);
    return {V::fma(-quotient, m_, x), quotient};
  }

  [[nodiscard]] MODULI_INLINE constexpr V reduce(const V& x) const { return divide(x).remainder; }
  [[nodiscard]] MODULI_INLINE constexpr V square(const V& a) const { return product(a, a, all_whole<V>); }
  [[nodiscard]] MODULI_INLINE constexpr V mul(const V& a, const V& b) const {
    return product(a, b, sign_of(a * b) | all_whole<V>);
  }

 private:
  /// The quotient is below 0.33 2^p, so the shifter needs its sign, and `rest` is within 0.83 m. Adding `low`
  /// to that could pass 2^p and round, so a second quotient, from -1 to 1, comes first.
  [[nodiscard]] MODULI_INLINE constexpr V product(const V& a, const V& b, const V& shifter) const {
    const V high = a * b;
    const V low = V::fma(a, b, -high);
    const V rest = V::fma(shifter - V::fma(high, inverse_, shifter), m_, high);
    return V::fma(-nearest_to_product(rest + low, inverse_), m_, rest) + low;
  }

  V m_;
  V inverse_;
};

/// From a remainder above -b and below b.
template <class V>
MODULI_INLINE constexpr RealDivision<V> made_positive(const RealDivision<V>& division, const V& b) {
  const auto& [remainder, quotient] = division;
  const auto overshot = remainder < 0;
  return {choose(overshot, remainder + b, remainder), choose(overshot, quotient - 1, quotient)};
}

/// For any a and b without signs. The gap between their exponents is 2^squarings seed + odd + last: 2^seed is
/// squared modulo b's significand, and the last shift gives the quotient's low bits.
template <class V>
MODULI_INLINE constexpr RealDivision<V> long_division(const V& a, const V& b) {
  constexpr int squarings = sizeof(typename V::Lane) == 4 ? 2 : 4;
  constexpr int step = RealModulus<V>::step;
  constexpr int widest_gap = 2 * FormatOf<V>::max_exponent + FormatOf<V>::digits - 2;
  static_assert((widest_gap - step) >> squarings <= FormatOf<V>::digits + 2 * step,
                "two steps reduce 2^seed");

  const Split<V> dividend(a);
  const Split<V> divisor(b);
  const RealModulus<V> m(divisor.significand());
  const V gap = larger(dividend.exponent() - divisor.exponent(), V(0));
  const V last = smaller(gap, V(step));
  const V rest = gap - last;
  const V seed = rounded_down(rest * power_in<V, -squarings>);
  const V odd = V::fma(seed, -power_in<V, squarings>, rest);
  const V second = smaller(seed, V(step));

  V power = m.reduce(shifted(m.reduce(shifted(V(1), seed - second)), second));
  MODULI_UNROLL
  for (int i = 0; i < squarings; ++i) power = m.square(power);
  const V product = m.mul(power, m.reduce(shifted(dividend.significand(), odd)));
  const RealDivision<V> scaled = made_positive(
      m.divide(shifted(choose(rest == 0, dividend.significand(), product), last)), divisor.significand());

  const auto is_defined = is_finite(a) && 0 < b;
  return {choose(is_defined, choose(a < b, a, divisor.scaled(scaled.remainder)), V(FormatOf<V>::nan)),
          choose(is_defined && b <= a, scaled.quotient, V(0))};
}

/// Of the magnitudes, with the quotient rounded down.
template <class V>
MODULI_INLINE constexpr RealDivision<V> divide_down(const V& x, const V& y) {
  const V a = abs(x);
  const V b = abs(y);
  // The product may overflow, which a constant expression forbids.
  if (__builtin_is_constant_evaluated() || !V::all(a < b * all_whole<V> && is_finite(b)))
    return long_division(a, b);
  // Rounding can only take it up to the next whole number.
  const V quotient = truncated(a / b);
  return made_positive<V>({V::fma(-quotient, b, a), quotient}, b);
}

/// C's fmod.
template <class V>
MODULI_INLINE constexpr V truncated_remainder(const V& x, const V& y) {
  return divide_down(x, y).remainder | sign_of(x);
}

/// With the divisor's sign.
template <class V>
MODULI_INLINE constexpr V floored_remainder(const V& x, const V& y) {
  const V rest = divide_down(x, y).remainder;
  return choose((x ^ y).has_sign_bit() && 0 < rest, abs(y) - rest, rest) | sign_of(y);
}

/// C's remquo. The quotient has its sign, and its magnitude modulo 8.
template <class V>
MODULI_INLINE constexpr RealDivision<V> divide_nearest(const V& x, const V& y) {
  const auto [below, quotient] = divide_down(x, y);
  const V above = abs(y) - below;  // Exact if it is the smaller.
  const V half = quotient * power_in<V, -1>;
  const auto goes_up = above < below || (above == below && rounded_down(half) < half);
  const V nearest = choose(goes_up, quotient + 1, quotient);
  return {choose(goes_up, -above, below) ^ sign_of(x),
          V::fma(rounded_down(nearest * power_in<V, -3>), -8, nearest) ^ sign_of(x ^ y)};
}

}  // namespace moduli::detail
