// The direction of a vector, and the angle from one vector to another.
#pragma once

#include "moduli/core/floating/parts.hpp"

namespace moduli::detail {

/// Coefficients from the constant one up.
template <class V, class... T>
MODULI_INLINE constexpr V polynomial(const V& z, typename V::Lane first, T... others) {
  if constexpr (sizeof...(T) == 0) {
    return first;
  } else {
    return V::fma(polynomial(z, others...), z, first);
  }
}

/// (atan(t) / t - 1) / z, for z = t^2 up to 1, within 0.06 ULP of atan(t). From scripts/arctangent.py.
template <class V>
MODULI_INLINE constexpr V arctangent_tail(const V& z) {
  if constexpr (FormatOf<V>::digits == 24) {
    return polynomial(z, -0x1.55553ap-2, 0x1.9991p-3, -0x1.24177ap-3, 0x1.c0317ep-4, -0x1.5709bap-4,
                      0x1.d6de14p-5, -0x1.f722e6p-6, 0x1.5d871ap-7, -0x1.c7dc84p-10);
  } else {
    return polynomial(
        z, -0x1.555555555551dp-2, 0x1.9999999994b2ap-3, -0x1.249249235b8ddp-3, 0x1.c71c7177f1d86p-4,
        -0x1.745d112838a0ep-4, 0x1.3b1360a94707cp-4, -0x1.110e21d2aa6f8p-4, 0x1.e1b97f3da4f64p-5,
        -0x1.ae55096997cb9p-5, 0x1.82bb6365a8f4dp-5, -0x1.5952abd1e9b9ep-5, 0x1.2b8aa9f506f5cp-5,
        -0x1.e7f86ec5a95ebp-6, 0x1.65cb8622058a2p-6, -0x1.c2ff51fdfd16cp-7, 0x1.d14dfd9d85a16p-8,
        -0x1.73a83b984ef2fp-9, 0x1.aac07ebff3d86p-11, -0x1.37417a0ff51ecp-13, 0x1.af3c2a9a965ccp-17);
  }
}

/// atan2(y, x), as a number of quarter turns and an arctangent of at most 1. Unless `guarded`, x and y are
/// finite and not both 0.
template <bool guarded = true, class V>
MODULI_INLINE constexpr V direction(const V& x, const V& y) {
  const V run = abs(x);
  const V rise = abs(y);
  const auto is_steep = run < rise;
  V ratio = choose(is_steep, run, rise) / choose(is_steep, rise, run);
  if constexpr (guarded) ratio = choose(run == rise, choose(run == 0, V(0), V(1)), ratio);
  const V t = choose(is_steep, -ratio, ratio) ^ sign_of(x);
  const V quarters = choose(is_steep, V(1), V(1) - (sign_of(x) | 1));
  const V z = ratio * ratio;
  const V tail = V::fma(t * z, arctangent_tail(z), quarters * (FormatOf<V>::turn_middle / 4));
  return V::fma(quarters, FormatOf<V>::turn_high / 4, t + tail) | sign_of(y);
}

/// a b + c d, rounded about once: Cornea, Harrison and Tang's method, and the error of its large sum as well.
template <class V>
MODULI_INLINE constexpr V sum_of_products(const V& a, const V& b, const V& c, const V& d) {
  const V first = a * b;
  const V second = c * d;
  const V sum = first + second;
  const V part = sum - first;
  const V lost = (first - (sum - part)) + (second - part);
  return sum + (lost + (V::fma(a, b, -first) + V::fma(c, d, -second)));
}

/// value 2^exponent, with an exponent that cannot overflow.
template <class V>
struct Unbounded {
  V value;
  V exponent;

  /// The value is 0, or from 1 to 2 in magnitude. An infinite `length` leaves 1 of an infinite x, and else 0.
  MODULI_INLINE static constexpr Unbounded component(const V& x, const V& length) {
    const V finite = choose(is_finite(length), abs(x), choose(is_finite(x), V(0), V(1)));
    const Split<V> split(finite);
    const V value = split.significand() * power_in<V, 1 - FormatOf<V>::digits>;
    return {choose(finite == 0, V(0), value) | sign_of(x),
            choose(finite == 0, V(-8 * FormatOf<V>::max_exponent), split.exponent())};
  }

  /// a b + c d. A product that is far below the other need only stay so.
  MODULI_INLINE static constexpr Unbounded sum(const Unbounded& a, const Unbounded& b, const Unbounded& c,
                                               const Unbounded& d) {
    const V first = a.exponent + b.exponent;
    const V second = c.exponent + d.exponent;
    const V top = larger(first, second);
    const V least = -2 * FormatOf<V>::digits;
    return {sum_of_products(a.value * two_to(larger(first - top, least)), b.value,
                            c.value * two_to(larger(second - top, least)), d.value),
            top};
  }
};

/// For any operands.
template <class V>
MODULI_INLINE constexpr V unbounded_angle(const V& x1, const V& y1, const V& x2, const V& y2) {
  using U = Unbounded<V>;
  constexpr int digits = FormatOf<V>::digits;
  const V length1 = larger(abs(x1), abs(y1));
  const V length2 = larger(abs(x2), abs(y2));
  const U a = U::component(x1, length1), b = U::component(y1, length1);
  const U c = U::component(x2, length2), d = U::component(y2, length2);
  const U cross = U::sum(a, d, U{-b.value, b.exponent}, c);
  const U dot = U::sum(a, c, b, d);

  // Past this gap the ratio underflows. Each side takes half of it, so that both stay normal.
  constexpr int widest = FormatOf<V>::max_exponent + digits + 8;
  const V gap = smaller(larger(cross.exponent - dot.exponent, V(-widest)), V(widest));
  const V half = rounded_down(gap * power_in<V, -1>);
  const V angle = direction(dot.value * two_to(digits - half), cross.value * two_to(gap - half + digits));

  const auto starts_above = 0 < b.value || (b.value == 0 && 0 < a.value);
  const V in_line = choose(dot.value < 0, choose(starts_above, abs(angle), -abs(angle)), V(0));
  return choose(x1 == x1 && y1 == y1 && x2 == x2 && y2 == y2, choose(cross.value == 0, in_line, angle),
                V(FormatOf<V>::nan));
}

/// One arctangent, of the cross and dot products. A difference of two would lose the digits of a small angle.
template <class V>
MODULI_INLINE constexpr V angle_between(const V& x1, const V& y1, const V& x2, const V& y2) {
  const V cross = sum_of_products(x1, y2, -y1, x2);
  const V dot = sum_of_products(x1, x2, y1, y2);
  const V angle = direction<false>(dot, cross);
  // Then what the products' low parts lose to underflow does not count.
  constexpr auto least = power_in<V, FormatOf<V>::digits - FormatOf<V>::max_exponent>;
  const auto is_safe = least < abs(cross) && is_finite(abs(cross) + abs(dot));
  return V::all(is_safe) ? angle : choose(is_safe, angle, unbounded_angle(x1, y1, x2, y2));
}

}  // namespace moduli::detail
