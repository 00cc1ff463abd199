// The direction of a vector, and the angle from one vector to another.
#pragma once

#include "moduli/core/floating/parts.hpp"
#include "moduli/core/floating/polynomial.hpp"

namespace moduli::detail {

/// (atan(t) / t - 1) / z, for z = t^2 up to 1, within 0.06 ULP of atan(t). From scripts/arctangent.py.
template <class V>
MODULI_INLINE constexpr V arctangent_tail(const V& z) {
  if constexpr (FormatOf<V>::digits == 24) {
    return polynomial<2>(z, -0x1.55553ap-2, 0x1.9991p-3, -0x1.24177ap-3, 0x1.c0317ep-4, -0x1.5709bap-4,
                         0x1.d6de14p-5, -0x1.f722e6p-6, 0x1.5d871ap-7, -0x1.c7dc84p-10);
  } else {
    return polynomial<8>(
        z, -0x1.555555555551dp-2, 0x1.9999999994b2ap-3, -0x1.249249235b8ddp-3, 0x1.c71c7177f1d86p-4,
        -0x1.745d112838a0ep-4, 0x1.3b1360a94707cp-4, -0x1.110e21d2aa6f8p-4, 0x1.e1b97f3da4f64p-5,
        -0x1.ae55096997cb9p-5, 0x1.82bb6365a8f4dp-5, -0x1.5952abd1e9b9ep-5, 0x1.2b8aa9f506f5cp-5,
        -0x1.e7f86ec5a95ebp-6, 0x1.65cb8622058a2p-6, -0x1.c2ff51fdfd16cp-7, 0x1.d14dfd9d85a16p-8,
        -0x1.73a83b984ef2fp-9, 0x1.aac07ebff3d86p-11, -0x1.37417a0ff51ecp-13, 0x1.af3c2a9a965ccp-17);
  }
}

template <class V>
struct Planar {
  V x;
  V y;
};

/// A direction, as quarter turns plus the arctangent of a slope from -1 to 1, and then a sign.
template <class V>
struct Direction {
  V quarters;
  V slope;
  V sign;

  /// The ratio is of the smaller magnitude to the larger.
  MODULI_INLINE static constexpr Direction of(const V& x, const V& y, const V& ratio) {
    const auto is_steep = abs(x) < abs(y);
    return {choose(is_steep, V(1), 1 - (sign_of(x) | 1)), choose(is_steep, -ratio, ratio) ^ sign_of(x),
            sign_of(y)};
  }

  /// atan2's.
  MODULI_INLINE static constexpr Direction of(const V& x, const V& y) {
    const V run = abs(x);
    const V rise = abs(y);
    const V ratio = choose(run < rise, run, rise) / choose(run < rise, rise, run);
    return of(x, y, choose(run == rise, choose(run == 0, V(0), V(1)), ratio));
  }

  [[nodiscard]] MODULI_INLINE constexpr V angle() const {
    const V z = slope * slope;
    const V tail = V::fma(slope * z, arctangent_tail(z), quarters * (FormatOf<V>::turn_middle / 4));
    return V::fma(quarters, FormatOf<V>::turn_high / 4, slope + tail) | sign;
  }
};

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
    return {sum_of_products(shifted(a.value, larger(first - top, least)), b.value,
                            shifted(c.value, larger(second - top, least)), d.value),
            top};
  }
};

/// The dot and cross products of any operands, scaled alike. Both are NaN, or neither is and one is not 0.
template <class V>
MODULI_INLINE constexpr Planar<V> scaled_products(const V& x1, const V& y1, const V& x2, const V& y2) {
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
  const auto are_opposite = cross.value == 0 && dot.value < 0;
  const auto starts_below = b.value < 0 || (b.value == 0 && a.value < 0);
  const V x = choose(cross.value == 0, choose(are_opposite, V(-1), V(1)), shifted(dot.value, digits - half));
  const V zero = choose(are_opposite && starts_below, -V(0), V(0));
  const V y = choose(cross.value == 0, zero, shifted(cross.value, gap - half + digits));
  const auto are_numbers = x1 == x1 && y1 == y1 && x2 == x2 && y2 == y2;
  return {choose(are_numbers, x, V(FormatOf<V>::nan)), choose(are_numbers, y, V(FormatOf<V>::nan))};
}

/// That of the second vector, seen from the first. A difference of two angles would lose a small one's
/// digits.
template <class V>
MODULI_INLINE constexpr Direction<V> relative_direction(const V& x1, const V& y1, const V& x2, const V& y2) {
  V dot = sum_of_products(x1, x2, y1, y2);
  V cross = sum_of_products(x1, y2, -y1, x2);
  // Above it, what the products' low parts lose to underflow does not count.
  constexpr auto least = power_in<V, FormatOf<V>::digits - FormatOf<V>::max_exponent>;
  const auto is_safe = least < abs(cross) && is_finite(abs(cross) + abs(dot));
  if (!V::all(is_safe)) {
    const Planar<V> scaled = scaled_products(x1, y1, x2, y2);
    dot = choose(is_safe, dot, scaled.x);
    cross = choose(is_safe, cross, scaled.y);
  }
  return Direction<V>::of(dot, cross, smaller(abs(dot), abs(cross)) / larger(abs(dot), abs(cross)));
}

}  // namespace moduli::detail
