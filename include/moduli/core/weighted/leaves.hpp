// The middle of a product: the last split, the products themselves and the first merge.
//
// The real polynomial E(x^2) + x O(x^2) is transformed as E + iO. The block at the conjugate root, with
// its real and imaginary parts exchanged, is i (E - iO) at this block's root. So a block and its mirror
// share their twiddles, and between them give E and O, whose square is (E^2 + y O^2) + x (2 E O).
#pragma once

#include <cstddef>
#include <type_traits>

#include "moduli/core/weighted/dft.hpp"

namespace moduli::detail::weighted {

inline constexpr int leaf_radix = 8;

template <class T>
MODULI_INLINE Complex<T> exchange_parts(const Complex<T>& z) {
  return {z.im, z.re};
}

/// What a line pass does at its leaves. `keep` only stores them, as a later product's operand.
enum class Product { square, keep, multiply };

/// Calls body(std::integral_constant<Product, product>).
template <class Body>
MODULI_INLINE void with_product(Product product, const Body& body) {
  if (product == Product::square) return body(std::integral_constant<Product, Product::square>{});
  if (product == Product::keep) return body(std::integral_constant<Product, Product::keep>{});
  body(std::integral_constant<Product, Product::multiply>{});
}

/// Four leaves of a stored operand, `pitch` apart, each 2iO and then 2E. `minus` may be null.
template <class Points>
struct Operand {
  Points* by;
  const Points* minus;
  std::size_t pitch;

  [[nodiscard]] MODULI_INLINE Operand moved(std::size_t offset) const {
    return {by + offset, minus == nullptr ? nullptr : minus + offset, pitch};
  }
};

// One square is a long chain, so the four go step by step together. `cross` becomes 2 odd even.
template <class Field>
MODULI_INLINE void square_parts(const Field& f, Point<Field> (&odd)[4], Point<Field> (&even)[4],
                                Point<Field> (&cross)[4]) {
  Twiddle<Field> prepared[4];
  MODULI_UNROLL
  for (int k = 0; k < 4; ++k) prepared[k] = factor(f, odd[k]);
  MODULI_UNROLL
  for (int k = 0; k < 4; ++k) {
    const Point<Field> lifted = lift(f, even[k]);
    cross[k] = mul(f, {f.loose_add(lifted.re, even[k].re), f.loose_add(lifted.im, even[k].im)}, prepared[k]);
    odd[k] = square(f, odd[k], prepared[k]);
    prepared[k] = factor(f, even[k]);
  }
  MODULI_UNROLL
  for (int k = 0; k < 4; ++k) even[k] = square(f, even[k], prepared[k]);
}

/// An operand's part. The difference of two is tight, and a product with it has a square's scale.
template <class Field>
MODULI_INLINE Point<Field> stored(const Field& f, const Point<Field>& z) {
  if constexpr (fuses<Field>) {
    return {z.re * 0.25, z.im * 0.25};
  } else {
    return settle(f, lift(f, z));
  }
}

template <class Field>
MODULI_INLINE void multiply_parts(const Field& f, Point<Field> (&odd)[4], Point<Field> (&even)[4],
                                  Point<Field> (&cross)[4], const Operand<Point<Field>>& operand) {
  const auto part = [&](std::size_t at) {
    const Point<Field> z = operand.by[at];
    if (operand.minus == nullptr) return factor(f, z);
    return factor(f, Point<Field>{f.sub(z.re, operand.minus[at].re), f.sub(z.im, operand.minus[at].im)});
  };
  MODULI_UNROLL
  for (int k = 0; k < 4; ++k) {
    const Twiddle<Field> other_odd = part(k * operand.pitch);
    const Twiddle<Field> other_even = part(k * operand.pitch + 1);
    const Point<Field> own_odd = lift(f, odd[k]);
    const Point<Field> own_even = lift(f, even[k]);
    cross[k] = add(f, mul(f, own_even, other_odd), mul(f, own_odd, other_even));
    odd[k] = mul(f, own_odd, other_odd);
    even[k] = mul(f, own_even, other_even);
  }
}

/// The squares of four leaves in a third fewer operations, for a type with no sums to reduce. With z = E +
/// iO, the square is z^2 + (1 + y) O^2.
template <class Field>
MODULI_INLINE void fused_squares(const Field& f, Point<Field>* own, Point<Field>* mirror, int pitch,
                                 const Twiddle<Field>& root) {
  const auto c = root.re.part[0] * 0.25;
  const auto s = root.im.part[0] * 0.25;
  const Point<Field> quarters[4] = {{0.25 + c, s}, {0.25 - s, c}, {0.25 - c, -s}, {0.25 + s, -c}};
  MODULI_UNROLL
  for (int k = 0; k < 4; ++k) {
    const Point<Field> z = own[k * pitch];
    const Point<Field> m = mirror[k * pitch];
    const Point<Field> odd{z.re - m.im, z.im + m.re};  // 2iO
    const Point<Field> t = mul(f, square(f, odd, factor(f, odd)), factor(f, quarters[k]));
    own[k * pitch] = {f.mul_add(z.re, z.re, f.mul_add(-z.im, z.im, -t.re)),
                      f.mul_add(z.re + z.re, z.im, -t.im)};
    mirror[k * pitch] = {f.mul_add(m.re + m.re, m.im, t.im),
                         f.mul_add(m.im, m.im, f.mul_add(-m.re, m.re, -t.re))};
  }
}

template <Product P, class Field>
MODULI_INLINE void four_products(const Field& f, Point<Field>* own, Point<Field>* mirror, int pitch,
                                 const Twiddle<Field>& root, const Operand<Point<Field>>& operand) {
  Point<Field> odd[4];
  Point<Field> even[4];
  MODULI_UNROLL
  for (int k = 0; k < 4; ++k) {
    odd[k] = settle(f, own[k * pitch]);
    even[k] = settle(f, mirror[k * pitch]);
    quarter_turn_butterfly<Result::tight>(f, odd[k], even[k]);  // 2iO and 2E
  }
  if constexpr (P == Product::keep) {
    MODULI_UNROLL
    for (int k = 0; k < 4; ++k) {
      operand.by[k * operand.pitch] = stored(f, odd[k]);
      operand.by[k * operand.pitch + 1] = stored(f, even[k]);
    }
  } else {
    Point<Field> cross[4];
    if constexpr (P == Product::square) {
      square_parts(f, odd, even, cross);
    } else {
      multiply_parts(f, odd, even, cross, operand);
    }
    MODULI_UNROLL
    for (int k = 0; k < 4; ++k) odd[k] = mul(f, lift(f, odd[k]), root);
    MODULI_UNROLL
    for (int k = 0; k < 4; ++k) {
      if (k % 2 == 0) {
        butterfly<Result::tight>(f, even[k], odd[k]);
      } else {
        quarter_turn_butterfly<Result::tight>(f, even[k], odd[k]);
      }
      const Point<Field>& real = k < 2 ? odd[k] : even[k];  // even - i^k odd
      const auto re = f.lift(real.re);
      const auto im = f.lift(cross[k].im);
      own[k * pitch] = settle(f, {f.loose_add(re, cross[k].re), f.loose_add(im, real.im)});
      mirror[k * pitch] = settle(f, {f.loose_sub(im, real.im), f.loose_sub(re, cross[k].re)});
    }
  }
}

/// The products, times 4 / radix or for a type that fuses times 1, of a block's even or odd leaves, which lie
/// at y = root i^k and `pitch` apart. Loose in, tight out.
template <Product P, class Field>
MODULI_INLINE void four_leaves(const Field& f, Point<Field>* own, Point<Field>* mirror, int pitch,
                               const Twiddle<Field>& root, const Operand<Point<Field>>& operand) {
  if constexpr (P == Product::square && fuses<Field>) {
    fused_squares(f, own, mirror, pitch, root);
  } else {
    four_products<P>(f, own, mirror, pitch, root, operand);
  }
}

/// A block's t to t^7, for its split and merge, and the root of its odd leaves: the even ones' is t. They are
/// computed from a seed, t times the radix, since a table of them would be half the size of the data.
template <class Field>
MODULI_INLINE void leaf_twiddles(const Field& f, const Point<Field>& seed, Twiddle<Field>* powers,
                                 Twiddle<Field>& odd_root) {
  powers[0] = factor(f, seed);
  const Point<Field> turned = eighth_turn(f, seed);
  const Point<Field> second = square(f, seed, powers[0]);
  odd_root = factor(f, turned);
  powers[1] = factor(f, second);
  const Point<Field> third = mul(f, lift(f, second), powers[0]);
  const Point<Field> fourth = square(f, second, powers[1]);
  const Point<Field> fifth = mul(f, lift(f, third), powers[1]);
  powers[2] = factor(f, third);
  powers[3] = factor(f, fourth);
  const Point<Field> sixth = square(f, third, powers[2]);
  const Point<Field> seventh = mul(f, lift(f, fourth), powers[2]);
  powers[4] = factor(f, fifth);
  powers[5] = factor(f, sixth);
  powers[6] = factor(f, seventh);
}

/// All the steps on a block and its mirror, where both fit in registers. Loose in, tight out.
template <Product P, class Field>
MODULI_INLINE void leaf_block(const Field& f, Point<Field> (&own)[leaf_radix],
                              Point<Field> (&mirror)[leaf_radix], const Point<Field>& seed,
                              const Operand<Point<Field>>& operand) {
  Twiddle<Field> powers[leaf_radix - 1];
  Twiddle<Field> odd_root;
  leaf_twiddles(f, seed, powers, odd_root);
  split(f, own, powers);
  split(f, mirror, powers);
  four_leaves<P>(f, own, mirror, 2, powers[0], operand);
  four_leaves<P>(f, own + 1, mirror + 1, 2, odd_root, operand.moved(4 * operand.pitch));
  merge(f, own, powers);
  merge(f, mirror, powers);
}

}  // namespace moduli::detail::weighted
