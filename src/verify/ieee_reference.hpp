// The ieee functions, in integer arithmetic on the operands' bits.
#pragma once

#include "verify/bits.hpp"

namespace moduli::verify::reference {

/// significand * 2^exponent
struct Unpacked {
  std::uint64_t significand;
  int exponent;
};

/// The magnitude of a finite x.
template <class T>
MODULI_INLINE Unpacked unpack(T x) {
  using F = Format<T>;
  if (magnitude_bits(x) < F::leading_one) return {magnitude_bits(x), F::least_exponent};
  return {bits_of(x) % F::leading_one + F::leading_one, exponent_of(x) - F::fraction_bits};
}

MODULI_INLINE int leading_zeros(std::uint64_t x) {
#if MODULI_IN_KERNEL
  return __clzll(static_cast<long long>(x));
#else
  return __builtin_clzll(x);
#endif
}

/// Rounds to nearest, ties to even. The significand is below 2^63, and fewer than 64 of its bits are dropped.
template <class T>
MODULI_INLINE T pack(Bits<T> sign, Unpacked x) {
  using F = Format<T>;
  if (x.significand == 0) return from_bits<T>(sign);
  const int last_place =
      greater(x.exponent + 64 - leading_zeros(x.significand) - F::precision, F::least_exponent);
  const int dropped = last_place - x.exponent;
  std::uint64_t kept = x.significand << greater(-dropped, 0);
  if (dropped > 0) kept = (kept + (std::uint64_t{1} << (dropped - 1)) - 1 + (kept >> dropped & 1)) >> dropped;
  // The leading one, and any carry from the rounding, add to the exponent's field.
  const std::uint64_t bits =
      (static_cast<std::uint64_t>(last_place - F::least_exponent) << F::fraction_bits) + kept;
  return from_bits<T>(sign | static_cast<Bits<T>>(lesser<std::uint64_t>(bits, F::infinity)));
}

/// x + y, which is no NaN and does not cancel to zero.
template <class T>
MODULI_INLINE T sum(T x, T y) {
  const T large = magnitude_bits(x) < magnitude_bits(y) ? y : x;
  const T small = magnitude_bits(x) < magnitude_bits(y) ? x : y;
  if (!is_finite(large)) return large;
  constexpr int guard_bits = 3;
  const Unpacked a = unpack(large);
  const Unpacked b = unpack(small);
  const int gap = lesser(a.exponent - b.exponent, 63);
  std::uint64_t aligned = b.significand << guard_bits >> gap;
  if (aligned << gap != b.significand << guard_bits) aligned |= 1;  // Keeps an inexact sum off a tie.
  const std::uint64_t base = a.significand << guard_bits;
  return pack<T>(sign_bit(large),
                 {sign_bit(x) == sign_bit(y) ? base + aligned : base - aligned, a.exponent - guard_bits});
}

template <class T>
MODULI_INLINE T fdim(T x, T y) {
  if (is_nan(x) || is_nan(y)) return quiet_nan<T>();
  if (rank_of(x) <= rank_of(y)) return 0;
  return sum(x, from_bits<T>(bits_of(y) ^ Format<T>::sign));
}

enum class Rounding { to_zero, up, down, ties_away, ties_to_even };

/// The bits of a magnitude are cut at the place of 1. Below 1, `unit` and `half` are the patterns of 1 and
/// 1/2.
template <Rounding rule, class T>
MODULI_INLINE T rounded(T x) {
  using F = Format<T>;
  const int places = F::fraction_bits - exponent_of(x);
  if (places <= 0) return x;
  const bool below_one = places > F::fraction_bits;
  const Bits<T> unit = below_one ? F::one : Bits<T>{1} << places;
  const Bits<T> half = below_one ? F::one - F::leading_one : unit / 2;
  const Bits<T> fraction = below_one ? magnitude_bits(x) : bits_of(x) & (unit - 1);
  const Bits<T> whole = bits_of(x) - fraction;
  bool away = false;
  if (rule == Rounding::up) away = fraction != 0 && sign_bit(x) == 0;
  if (rule == Rounding::down) away = fraction != 0 && sign_bit(x) != 0;
  if (rule == Rounding::ties_away) away = fraction >= half;
  if (rule == Rounding::ties_to_even) away = fraction + ((whole & unit) != 0 ? 1 : 0) > half;
  return from_bits<T>(away ? whole + unit : whole);
}

/// What modf returns.
template <class T>
MODULI_INLINE T fraction(T x) {
  if (is_nan(x) || exponent_of(x) < 0) return x;
  const Unpacked parts = unpack(x);
  const std::uint64_t mask = (std::uint64_t{1} << greater(-parts.exponent, 0)) - 1;
  return pack<T>(sign_bit(x), {parts.significand & mask, parts.exponent});
}

template <class T>
MODULI_INLINE bool fits_long(T whole) {
  return exponent_of(whole) < 63 || bits_of(whole) == bits_of(T{-0x1p63});
}

/// Saturates, and gives 0 for NaN.
template <class T>
MODULI_INLINE std::int64_t to_long(T whole) {
  if (is_nan(whole) || is_zero(whole)) return 0;
  if (exponent_of(whole) >= 63) return sign_bit(whole) != 0 ? INT64_MIN : INT64_MAX;
  const std::uint64_t at_top = unpack(whole).significand << (64 - Format<T>::precision);
  const auto magnitude = static_cast<std::int64_t>(at_top >> (63 - exponent_of(whole)));
  return sign_bit(whole) != 0 ? -magnitude : magnitude;
}

template <class T>
struct Division {
  T remainder;
  int quotient;  ///< sign * (|n| mod 8)
};

/// Long division of the significands. The quotient is rounded to_zero or with ties_to_even.
template <Rounding rule, class T>
MODULI_INLINE Division<T> divide(T x, T y) {
  if (!is_finite(x) || is_nan(y) || is_zero(y)) return {quiet_nan<T>(), 0};
  if (!is_finite(y)) return {x, 0};
  const Unpacked a = unpack(x);
  const Unpacked b = unpack(y);
  int gap = a.exponent - b.exponent;
  if (gap < -1) return {x, 0};  // |x| < |y| / 2
  const std::uint64_t divisor = gap < 0 ? 2 * b.significand : b.significand;
  // A GPU divides slowly. A digit taken from the reciprocal is short by at most 1.
  const std::uint64_t reciprocal = UINT64_MAX / divisor;
  std::uint64_t rest = a.significand;
  std::uint64_t quotient = 0;
  do {
    const int shift = lesser(greater(gap, 0), 64 - Format<T>::precision);
    rest <<= shift;
    const auto digit = static_cast<std::uint64_t>(u128{rest} * reciprocal >> 64);
    rest -= digit * divisor;
    quotient = (quotient << shift) + digit + (rest >= divisor ? 1 : 0);
    rest = lesser(rest, rest - divisor);
    gap -= shift;
  } while (gap > 0);

  Bits<T> sign = sign_bit(x);
  if (rule == Rounding::ties_to_even && 2 * rest + quotient % 2 > divisor) {
    rest = divisor - rest;
    sign ^= Format<T>::sign;
    ++quotient;
  }
  const int low_bits = static_cast<int>(quotient % 8);
  return {pack<T>(sign, {rest, lesser(a.exponent, b.exponent)}),
          sign_bit(x) == sign_bit(y) ? low_bits : -low_bits};
}

template <class T>
MODULI_INLINE T floor_mod(T x, T y) {
  const T rest = divide<Rounding::to_zero>(x, y).remainder;
  if (is_nan(rest) || sign_bit(rest) == sign_bit(y)) return rest;
  return is_zero(rest) ? with_sign_of(y, rest) : sum(rest, y);
}

}  // namespace moduli::verify::reference
