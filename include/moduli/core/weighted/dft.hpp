// The steps of the weighted transform, on values in registers, over any number type.
//
// The transform is a tree. A block is a polynomial modulo y^(R m) - t^R; `split` turns it into its R
// remainders modulo y^m - t w^s, where w is the R-th root of unity, and `merge` is R times the inverse.
#pragma once

#include "moduli/core/weighted/complex.hpp"

namespace moduli::detail::weighted {

/// Where a number type's `constants.odd_roots` keep w^1 to w^((R - 1) / 2), for an odd R.
MODULI_FN constexpr int odd_roots_start(int radix) { return (radix / 2) * (radix / 2 - 1) / 2; }
MODULI_FN constexpr int odd_root_count(int largest_radix) { return odd_roots_start(largest_radix + 2); }

template <class Field>
MODULI_INLINE void dft4(const Field& f, Point<Field>& x0, Point<Field>& x1, Point<Field>& x2,
                        Point<Field>& x3) {
  butterfly<Result::tight>(f, x0, x2);
  butterfly<Result::tight>(f, x1, x3);
  butterfly<Result::loose>(f, x0, x1);
  quarter_turn_butterfly<Result::loose>(f, x2, x3);
  const Point<Field> second = x1;
  x1 = x2;
  x2 = second;
}

/// (a, b) becomes (a + z w, a - z w), for a real w.
template <class Field>
MODULI_INLINE void scaled_butterfly(const Field& f, Point<Field>& a, Point<Field>& b, const Point<Field> z,
                                    const typename Field::Factor& w) {
  b = {add_product(f, a.re, true, z.re, w), add_product(f, a.im, true, z.im, w)};
  a = {add_product(f, a.re, false, z.re, w), add_product(f, a.im, false, z.im, w)};
}

template <class Field>
MODULI_INLINE void dft8(const Field& f, Point<Field> (&x)[8]) {
  MODULI_UNROLL
  for (int k = 0; k < 4; ++k) butterfly<Result::tight>(f, x[k], x[k + 4]);
  dft4(f, x[0], x[1], x[2], x[3]);
  quarter_turn_butterfly<Result::tight>(f, x[4], x[6]);
  quarter_turn_butterfly<Result::tight>(f, x[5], x[7]);
  if constexpr (fuses<Field>) {
    const auto scale = spread<typename Field::Word>(f.constants.sqrt_half);
    scaled_butterfly(f, x[4], x[5], {x[5].re - x[5].im, x[5].re + x[5].im}, scale);
    scaled_butterfly(f, x[6], x[7], {-(x[7].re + x[7].im), x[7].re - x[7].im}, scale);
  } else {
    x[5] = eighth_turn(f, x[5]);
    x[7] = eighth_turn(f, x[7]);
    butterfly<Result::loose>(f, x[4], x[5]);
    quarter_turn_butterfly<Result::loose>(f, x[6], x[7]);
  }
  const Point<Field> y[8] = {x[0], x[4], x[1], x[6], x[2], x[5], x[3], x[7]};
  MODULI_UNROLL
  for (int k = 0; k < 8; ++k) x[k] = y[k];
}

/// The sum over j from 1 to R / 2 of tight(j) cos(2 pi j k / R), or of the sines.
template <int R, bool Sine, class Field, class Term>
MODULI_INLINE typename Field::Word harmonic_sum(const Field& f, int k, const Term& tight) {
  const auto term = [&](int j) { return f.lift(tight(j)); };
  const auto negative = [k](int j) { return Sine && j * k % R > R / 2; };
  const auto magnitude = [&f, k](int j) {
    const int power = j * k % R;
    const auto& root = f.constants.odd_roots[odd_roots_start(R) + (power > R / 2 ? R - power : power) - 1];
    return spread<typename Field::Word>(Sine ? root.im : root.re);
  };
  if constexpr (R == 3) {
    return f.mul(term(1), magnitude(1));
  } else {
    auto sum = negative(2) ? f.dot_minus(term(1), magnitude(1), term(2), magnitude(2))
                           : f.dot(term(1), magnitude(1), term(2), magnitude(2));
    MODULI_UNROLL
    for (int j = 3; j <= R / 2; ++j) sum = add_product(f, sum, negative(j), term(j), magnitude(j));
    return sum;
  }
}

template <int R, class Field>
MODULI_INLINE void odd_dft(const Field& f, Point<Field> (&x)[R]) {
  Point<Field> y[R];
  y[0] = x[0];
  MODULI_UNROLL
  for (int j = 1; j <= R / 2; ++j) {
    butterfly<Result::tight>(f, x[j], x[R - j]);
    y[0] = add(f, y[0], x[j]);
  }
  MODULI_UNROLL
  for (int k = 1; k <= R / 2; ++k) {
    y[k] = add(f, x[0],
               {harmonic_sum<R, false>(f, k, [&x](int j) { return x[j].re; }),
                harmonic_sum<R, false>(f, k, [&x](int j) { return x[j].im; })});
    y[R - k] = {harmonic_sum<R, true>(f, k, [&x](int j) { return x[R - j].re; }),
                harmonic_sum<R, true>(f, k, [&x](int j) { return x[R - j].im; })};
    quarter_turn_butterfly<Result::loose>(f, y[k], y[R - k]);
  }
  MODULI_UNROLL
  for (int k = 0; k < R; ++k) x[k] = y[k];
}

template <int R, class Field>
MODULI_INLINE void dft(const Field& f, Point<Field> (&x)[R]);

/// Coprime factors need no twiddles between them (Good and Thomas). The only other case is 3 times 3.
template <int A, int B, class Field>
MODULI_INLINE void composite_dft(const Field& f, Point<Field> (&x)[A * B]) {
  constexpr bool coprime = A != B;
  Point<Field> y[A][B];
  MODULI_UNROLL
  for (int b = 0; b < B; ++b) {
    Point<Field> part[A];
    MODULI_UNROLL
    for (int a = 0; a < A; ++a) part[a] = x[(B * a + (coprime ? A : 1) * b) % (A * B)];
    dft(f, part);
    MODULI_UNROLL
    for (int a = 0; a < A; ++a) y[a][b] = settle(f, part[a]);
    if constexpr (!coprime) {
      const auto* roots = f.constants.odd_roots + odd_roots_start(A * B);
      MODULI_UNROLL
      for (int a = 1; a < A; ++a) {
        if (b != 0) y[a][b] = mul(f, part[a], spread<typename Field::Word>(roots[a * b - 1]));
      }
    }
  }
  MODULI_UNROLL
  for (int a = 0; a < A; ++a) dft(f, y[a]);
  MODULI_UNROLL
  for (int s = 0; s < A * B; ++s) x[s] = y[s % A][coprime ? s % B : s / A];
}

/// x[s] becomes the sum over k of x[k] w^(s k). Tight in, loose out.
template <int R, class Field>
MODULI_INLINE void dft(const Field& f, Point<Field> (&x)[R]) {
  x[0] = lift(f, x[0]);  // It is the first term of every output.
  if constexpr (R == 2) {
    butterfly<Result::loose>(f, x[0], x[1]);
  } else if constexpr (R == 4) {
    dft4(f, x[0], x[1], x[2], x[3]);
  } else if constexpr (R == 8) {
    dft8(f, x);
  } else if constexpr (R > 3 && R % 3 == 0) {
    composite_dft<3, R / 3>(f, x);
  } else if constexpr (R % 2 == 0) {
    composite_dft<2, R / 2>(f, x);
  } else {
    odd_dft(f, x);
  }
}

/// The twiddles of the tree's root, where t is 1. Its input is tight, and so is not settled.
struct NoTwiddles {};

template <int R, class Field>
MODULI_INLINE void split(const Field& f, Point<Field> (&x)[R], NoTwiddles /*root*/) {
  dft(f, x);
}

template <int R, class Field>
MODULI_INLINE void merge(const Field& f, Point<Field> (&x)[R], NoTwiddles /*root*/) {
  MODULI_UNROLL
  for (int s = 1; 2 * s < R; ++s) {
    const Point<Field> mirror = x[R - s];
    x[R - s] = x[s];
    x[s] = mirror;
  }
  dft(f, x);
}

/// `powers` holds t to t^(R - 1). Loose in and out.
template <int R, class Field, class Entry>
MODULI_INLINE void split(const Field& f, Point<Field> (&x)[R], const Entry* powers) {
  x[0] = settle(f, x[0]);
  MODULI_UNROLL
  for (int k = 1; k < R; ++k) x[k] = mul(f, x[k], spread<typename Field::Word>(powers[k - 1]));
  dft(f, x);
}

/// Tight in and out.
template <int R, class Field, class Entry>
MODULI_INLINE void merge(const Field& f, Point<Field> (&x)[R], const Entry* powers) {
  merge(f, x, NoTwiddles{});
  x[0] = settle(f, x[0]);
  MODULI_UNROLL
  for (int k = 1; k < R; ++k) x[k] = mul_conjugate(f, x[k], spread<typename Field::Word>(powers[k - 1]));
}

enum class Direction { forward, inverse };

template <Direction D, int R, class Field, class Powers>
MODULI_INLINE void step(const Field& f, Point<Field> (&x)[R], Powers powers) {
  if constexpr (D == Direction::forward) {
    split(f, x, powers);
  } else {
    merge(f, x, powers);
  }
}

}  // namespace moduli::detail::weighted
