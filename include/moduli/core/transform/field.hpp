// What every arithmetic of the transform shares, and what each one promises.
//
// An arithmetic is made from an odd prime p of at most max_bits bits, and is trivially copyable. Its values
// are Words in a form of its own. They are lazy: each direction has a range that its networks keep.
//   reduce(word)            any word, to a word below 2p
//   enter(word)             a word below 2p, to a value for the forward direction
//   enter_inverse(word)     the same, for the inverse direction
//   leave(value)            a value of either direction, to the canonical word
//   leave_lazily(value)     optional: as leave, but quicker, to a word below 4p
//   prepare(word)           a canonical word, to a Twiddle
//   prepare_outer(word)     optional: the same, for butterflies that are not innermost
//   mul(value, twiddle)     a value of either direction, to a product, which is a value of the inverse one
//   enter_product(product)  optional: to a value of the forward direction, if it is not one already
//   leave_product(product)  as leave, but quicker
//   forward(x, y, w, step)  (x + w y, x - w y)
//   inverse(x, y, w, step)  (x + y, w (x - y))
//   sum(x, y), difference(x, y)   of two values of the inverse direction, fit for mul
//   product(a, b)           two forward values, to the inverse value a b / product_divisor(p)
#pragma once

#include "moduli/core/reduction.hpp"
#include "moduli/core/transform/lanes.hpp"

namespace moduli::detail {

/// A constant factor, and the constant that gives the quotient of its products, in any form that the lanes'
/// mul_high takes.
template <class Words, class Quotient = Words>
struct Twiddle {
  Words factor;
  Quotient quotient;
};

/// Where a butterfly stands in its network, so that it reduces only where a bound needs it.
struct Step {
  int layer;   ///< Layers done since the network began.
  int layers;  ///< Layers in the network.
  int sums;    ///< Inverse only: sums that its operands went through since a product, or since the beginning.
  bool is_innermost = false;  ///< Its operands are neighbours in the row.
  // Forward only, and each may be false where it is not known.
  bool x_is_entered = false;
  bool results_are_next_x = false;  ///< So the next level will not multiply them.
  bool x_is_difference = false;     ///< Of a butterfly that had results_are_next_x.
};

template <class L>
class PrimeField {
 public:
  using Lanes = L;
  using Lane = typename L::Lane;
  using Words = typename L::Words;

  MODULI_FN explicit PrimeField(Lane prime) : p_(L::splat(prime)), reciprocal_(L::splat(~Lane{0} / prime)) {}

  /// The quotient is short by at most one.
  [[nodiscard]] MODULI_INLINE Words reduce(Words word) const {
    return word - L::mul_high(word, reciprocal_) * p_;
  }

  /// R mod p, where R is 2^width: the divisor of a Montgomery product.
  MODULI_FN static Lane product_divisor(Lane prime) { return (0 - prime) % prime; }

 protected:
  [[nodiscard]] MODULI_INLINE Words p() const { return p_; }

 private:
  Words p_;
  Words reciprocal_;
};

template <class Arithmetic>
concept CanLeaveLazily = requires(Arithmetic arithmetic, typename Arithmetic::Words x) {
  arithmetic.leave_lazily(x);
};

/// The canonical product of a canonical word and a twiddle. With prepare, it makes one twiddle from another.
template <class Arithmetic, class Words, class W>
MODULI_INLINE Words mul_canonical(const Arithmetic& arithmetic, Words word, const W& w) {
  return arithmetic.leave_product(arithmetic.mul(arithmetic.enter_inverse(word), w));
}

}  // namespace moduli::detail
