// Complex arithmetic over a number type: the ground that the weighted transform stands on.
//
// For a prime q = -1 mod n, the numbers a + bi mod q hold an n-th root of unity whose inverse is its
// conjugate, and 2 has an n-th root mod q. So a transform written for complex doubles is exact there.
//
// A number type (`Field`) has lanes of type Word, a prepared multiplier Factor, and:
//   add, sub                    tight operands, tight result
//   lift(x)                     a tight x as a loose value, which it stays as the first operand of sums
//   loose_add, loose_sub        a lifted and a tight operand; the result may only be multiplied or settled
//   settle(x)                   a loose x, made tight
//   mul(x, f), loose_mul(x, f)  x f, for a loose x
//   dot(x, f, y, g)             x f + y g, tight; dot_minus is x f - y g
//   factor(x)                   the Factor x / radix, for a tight x
// A type may also leave sums unreduced: no formula adds more than eight tight values between products.
#pragma once

#include "moduli/core/config.hpp"

namespace moduli::detail::weighted {

template <class T>
struct alignas(sizeof(T) <= 8 ? 2 * sizeof(T) : alignof(T)) Complex {  // So that a GPU loads it at once.
  T re, im;
};

/// A multiplier, with whatever its number type precomputes beside it.
template <class Word, int Parts>
struct Prepared {
  Word part[Parts];
};

/// A table's scalar entry in every lane. An entry that already has lanes is returned as it is.
template <class Word, class Entry, int Parts>
MODULI_INLINE Prepared<Word, Parts> spread(const Prepared<Entry, Parts>& entry) {
  Prepared<Word, Parts> lanes;
  MODULI_UNROLL
  for (int i = 0; i < Parts; ++i) lanes.part[i] = entry.part[i] - Word{};  // 0 + x would be a real sum.
  return lanes;
}

template <class Word, class Entry, int Parts>
MODULI_INLINE Complex<Prepared<Word, Parts>> spread(const Complex<Prepared<Entry, Parts>>& entry) {
  return {spread<Word>(entry.re), spread<Word>(entry.im)};
}

template <class Field>
using Point = Complex<typename Field::Word>;
template <class Field>
using Twiddle = Complex<typename Field::Factor>;

enum class Result { tight, loose };

/// (a, b) becomes (a + b, a - b).
template <Result R, class Field>
MODULI_INLINE void butterfly(const Field& f, typename Field::Word& a, typename Field::Word& b) {
  const auto sum = R == Result::tight ? f.add(a, b) : f.loose_add(a, b);
  b = R == Result::tight ? f.sub(a, b) : f.loose_sub(a, b);
  a = sum;
}

template <Result R, class Field>
MODULI_INLINE void butterfly(const Field& f, Point<Field>& a, Point<Field>& b) {
  butterfly<R>(f, a.re, b.re);
  butterfly<R>(f, a.im, b.im);
}

/// (a, b) becomes (a + ib, a - ib).
template <Result R, class Field>
MODULI_INLINE void quarter_turn_butterfly(const Field& f, Point<Field>& a, Point<Field>& b) {
  butterfly<R>(f, a.re, b.im);
  butterfly<R>(f, a.im, b.re);
  const Point<Field> minus{a.re, b.re};
  a.re = b.im;
  b = minus;
}

template <class Field>
MODULI_INLINE Point<Field> add(const Field& f, const Point<Field>& a, const Point<Field>& b) {
  return {f.add(a.re, b.re), f.add(a.im, b.im)};
}

/// Whether a product and a sum are one operation.
template <class Field>
inline constexpr bool fuses = requires(typename Field::Word x) {
  Field::mul_add(x, x, x);
};

/// sum + x w, or sum - x w, for a tight sum and a loose x.
template <class Field, class Word>
MODULI_INLINE Word add_product(const Field& f, Word sum, bool minus, Word x,
                               const typename Field::Factor& w) {
  if constexpr (fuses<Field>) {
    return Field::mul_add(minus ? -x : x, w.part[0], sum);
  } else {
    return minus ? f.sub(sum, f.mul(x, w)) : f.add(sum, f.mul(x, w));
  }
}

template <class Field>
MODULI_INLINE Point<Field> lift(const Field& f, const Point<Field>& z) {
  return {f.lift(z.re), f.lift(z.im)};
}

template <class Field>
MODULI_INLINE Point<Field> settle(const Field& f, const Point<Field>& z) {
  return {f.settle(z.re), f.settle(z.im)};
}

template <class Field>
MODULI_INLINE Twiddle<Field> factor(const Field& f, const Point<Field>& z) {
  return {f.factor(z.re), f.factor(z.im)};
}

template <class Field>
MODULI_INLINE Point<Field> mul(const Field& f, const Point<Field>& z, const Twiddle<Field>& w) {
  return {f.dot_minus(z.re, w.re, z.im, w.im), f.dot(z.re, w.im, z.im, w.re)};
}

template <class Field>
MODULI_INLINE Point<Field> mul_conjugate(const Field& f, const Point<Field>& z, const Twiddle<Field>& w) {
  return {f.dot(z.re, w.re, z.im, w.im), f.dot_minus(z.im, w.re, z.re, w.im)};
}

/// z^2 / radix, for a tight z and its own factor.
template <class Field>
MODULI_INLINE Point<Field> square(const Field& f, const Point<Field>& z, const Twiddle<Field>& itself) {
  const Point<Field> lifted = lift(f, z);
  return {f.dot_minus(lifted.re, itself.re, lifted.im, itself.im),
          f.mul(f.loose_add(lifted.re, z.re), itself.im)};
}

/// z (1 + i) / sqrt(2), for a tight z.
template <class Field>
MODULI_INLINE Point<Field> eighth_turn(const Field& f, const Point<Field>& z) {
  const auto scale = spread<typename Field::Word>(f.constants.sqrt_half);
  const auto re = f.lift(z.re);
  return {f.mul(f.loose_sub(re, z.im), scale), f.mul(f.loose_add(re, z.im), scale)};
}

}  // namespace moduli::detail::weighted
