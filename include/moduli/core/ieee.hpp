// C's remainders and roundings, exact for every float and double, on the host and in kernels.
#pragma once

#include "moduli/core/floating/remainders.hpp"
#include "moduli/core/floating/single.hpp"

namespace moduli::ieee {

/// x - n y, with n = x / y rounded toward zero.
template <RealOperand X, RealOperand Y>
MODULI_INLINE constexpr RealOf<X, Y> fmod(X x, Y y) {
  using T = RealOf<X, Y>;
  return detail::truncated_remainder(detail::single<T>(x), detail::single<T>(y)).value;
}

/// With n rounded down, as Python's % and numpy.remainder. The result is rounded, and so may equal y.
template <RealOperand X, RealOperand Y>
MODULI_INLINE constexpr RealOf<X, Y> floor_mod(X x, Y y) {
  using T = RealOf<X, Y>;
  return detail::floored_remainder(detail::single<T>(x), detail::single<T>(y)).value;
}

/// With n rounded to the nearest, and a tie to the even one.
template <RealOperand X, RealOperand Y>
MODULI_INLINE constexpr RealOf<X, Y> remainder(X x, Y y) {
  using T = RealOf<X, Y>;
  return detail::divide_nearest(detail::single<T>(x), detail::single<T>(y)).remainder.value;
}

/// The same, and n's sign times |n| mod 8. That is 0 if the remainder is NaN.
template <RealOperand X, RealOperand Y>
MODULI_INLINE constexpr RealOf<X, Y> remquo(X x, Y y, int* quotient) {
  using T = RealOf<X, Y>;
  const auto division = detail::divide_nearest(detail::single<T>(x), detail::single<T>(y));
  *quotient = static_cast<int>(division.quotient.value);
  return division.remainder.value;
}

/// x - y if x is the larger, and else 0.
template <RealOperand X, RealOperand Y>
MODULI_INLINE constexpr RealOf<X, Y> fdim(X x, Y y) {
  using T = RealOf<X, Y>;
  return detail::positive_difference(detail::single<T>(x), detail::single<T>(y)).value;
}

template <RealOperand X>
MODULI_INLINE constexpr RealOf<X> trunc(X x) {
  return detail::truncated(detail::single<RealOf<X>>(x)).value;
}

template <RealOperand X>
MODULI_INLINE constexpr RealOf<X> floor(X x) {
  return detail::rounded_down(detail::single<RealOf<X>>(x)).value;
}

template <RealOperand X>
MODULI_INLINE constexpr RealOf<X> ceil(X x) {
  return detail::single<RealOf<X>>(x).template rounded<detail::Rounding::up>().value;
}

/// A tie goes away from zero.
template <RealOperand X>
MODULI_INLINE constexpr RealOf<X> round(X x) {
  return detail::rounded_away(detail::single<RealOf<X>>(x)).value;
}

/// A tie goes to the even number.
template <RealOperand X>
MODULI_INLINE constexpr RealOf<X> rint(X x) {
  return detail::single<RealOf<X>>(x).template rounded<detail::Rounding::nearest>().value;
}

template <RealOperand X>
MODULI_INLINE constexpr RealOf<X> nearbyint(X x) {
  return ieee::rint(x);
}

/// Returns the fraction. Both parts have x's sign.
template <RealOperand X>
MODULI_INLINE constexpr RealOf<X> modf(X x, RealOf<X>* whole) {
  *whole = ieee::trunc(x);
  return detail::fraction_of(detail::single<RealOf<X>>(x)).value;
}

// These four saturate, and give 0 for NaN.
template <RealOperand X>
MODULI_INLINE constexpr long long llrint(X x) {
  return detail::Single(ieee::rint(x)).saturated();
}

template <RealOperand X>
MODULI_INLINE constexpr long long llround(X x) {
  return detail::Single(ieee::round(x)).saturated();
}

template <RealOperand X>
MODULI_INLINE constexpr long lrint(X x) {
  return ieee::llrint(x);
}

template <RealOperand X>
MODULI_INLINE constexpr long lround(X x) {
  return ieee::llround(x);
}

}  // namespace moduli::ieee
