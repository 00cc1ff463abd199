// Butterflies on 52-bit multiply-adds, for primes below 2^50.
#pragma once

#include "moduli/core/transform/field.hpp"

namespace moduli::detail {

/// Shoup's product with R = 2^52, so a product is below 2p. Only the low 52 bits of a value count: the
/// multiplier ignores the others, so nothing clears them until the value leaves.
///
/// To 50 bits, a forward value is any number below R. If its top bit is set it can lose 2p, and either way
/// it can then gain 2p. Inverse values are below 2p.
///
/// To 46 bits (Roomy), 64p fits R. Forward values start between 31p and 33p, and each of at most 30 layers
/// moves them by at most p, so none reduces. Inverse values are below 8p, and below 32p inside a network.
template <class L, bool Roomy>
class IfmaArithmetic : public PrimeField<L> {
 public:
  using Lane = typename L::Lane;
  using Words = typename L::Words;
  static constexpr int max_bits = Roomy ? 46 : 50;

  MODULI_FN explicit IfmaArithmetic(Lane prime)
      : PrimeField<L>(prime),
        minus_p_(L::splat(0 - prime)),
        bound_(L::splat(prime * (Roomy ? 32 : 2))),
        inverse_(L::splat(word_inverse(prime))),
        reciprocal_(L::splat(radix / prime)) {
    const Lane r = product_divisor(prime);
    r_ = {L::splat(r), L::splat(static_cast<Lane>(u128{r} * radix / prime))};
  }

  MODULI_FN static Lane product_divisor(Lane prime) { return radix % prime; }

  [[nodiscard]] MODULI_INLINE Words enter(Words word) const {
    return Roomy ? word + (bound_ + minus_p_) : word;
  }
  [[nodiscard]] MODULI_INLINE Words enter_inverse(Words word) const { return word; }
  [[nodiscard]] MODULI_INLINE Words leave(Words x) const { return leave_product(below_2p(x)); }
  [[nodiscard]] MODULI_INLINE Words leave_product(Words x) const {
    return L::reduce_once(x & (radix - 1), p());
  }

  /// As in ShoupArithmetic.
  [[nodiscard]] MODULI_INLINE Twiddle<Words> prepare(Words w) const {
    return {w, low(0 - leave_product(mul(w, r_)), inverse_)};
  }

  [[nodiscard]] MODULI_INLINE Words mul(Words y, Twiddle<Words> w) const { return mul_add(y, w, Words{}); }

  [[nodiscard]] MODULI_INLINE Words sum(Words x, Words y) const { return x + y; }
  [[nodiscard]] MODULI_INLINE Words difference(Words x, Words y) const { return x - (y - bound_); }

  MODULI_INLINE void forward(Words& x, Words& y, Twiddle<Words> w, Step /*step*/) const {
    if constexpr (Roomy) {
      const Words scaled = mul_add(y, w, minus_p_);
      y = x - scaled;
      x = x + scaled;
    } else {
      const Words scaled = mul(y, w);
      x = L::add_where_set(x, radix / 2, 0 - bound_);
      y = x + bound_ - scaled;
      x = x + scaled;
    }
  }

  MODULI_INLINE void inverse(Words& x, Words& y, Twiddle<Words> w, Step step) const {
    const Words scaled = mul(difference(x, y), w);
    if constexpr (Roomy) {
      const bool leaves_unreduced =
          step.layer + 1 == step.layers && step.layer < 2 && step.sums == step.layer;
      x = step.sums % 3 == 2 || leaves_unreduced ? below_2p(x + y) : x + y;
    } else {
      x = L::add_where_set(x + (y - bound_), radix / 2, bound_);
    }
    y = scaled;
  }

  /// Montgomery's product. With a below 2p, the difference of the high parts lies between -p and 2p.
  [[nodiscard]] MODULI_INLINE Words product(Words a, Words b) const {
    a = below_2p(a);
    return L::sub_reduced(high(a, b), high(low(low(a, b), inverse_), p()), p());
  }

 private:
  using PrimeField<L>::p;
  static constexpr Lane radix = Lane{1} << 52;

  MODULI_INLINE static Words low(Words a, Words b) { return L::add_product_low52(Words{}, a, b); }
  MODULI_INLINE static Words high(Words a, Words b) { return L::add_product_high52(Words{}, a, b); }

  [[nodiscard]] MODULI_INLINE Words mul_add(Words y, Twiddle<Words> w, Words addend) const {
    const Words quotient = high(y, w.quotient);
    return L::add_product_low52(L::add_product_low52(addend, y, w.factor), quotient, minus_p_);
  }

  [[nodiscard]] MODULI_INLINE Words below_2p(Words x) const {
    return L::add_product_low52(x, high(x, reciprocal_), minus_p_);
  }

  Words minus_p_;
  Words bound_;
  Words inverse_;
  Words reciprocal_;
  Twiddle<Words> r_;
};

}  // namespace moduli::detail
