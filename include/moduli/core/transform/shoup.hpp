// Lazy butterflies on Shoup's product (Harvey, "Faster arithmetic for number-theoretic transforms").
#pragma once

#include "moduli/core/transform/field.hpp"

namespace moduli::detail {

/// For primes that leave SpareBits of the word free. With B = 2^(SpareBits - 1) p, inverse values are below B
/// and forward values below 2B, which fits the word.
///
/// With R = 2^width and w' = floor(w R / p), floor(y w' / R) is short of y w / p by less than 2 for any word
/// y, so the product is below 2p. An estimated quotient loses 2 more, for a product below 4p. Where that is
/// 2B, one more subtraction brings it below B.
template <class L, int SpareBits, bool Estimated = false>
class ShoupArithmetic : public PrimeField<L> {
 public:
  using Lane = typename L::Lane;
  using Words = typename L::Words;
  static constexpr int max_bits = width<Lane> - SpareBits;

  MODULI_FN explicit ShoupArithmetic(Lane prime)
      : PrimeField<L>(prime), bound_(L::splat(prime * slack)), inverse_(L::splat(word_inverse(prime))) {
    const Lane r = this->product_divisor(prime);
    r_ = {L::splat(r), L::splat(divide<Lane>({r, 0}, prime).quotient)};
  }

  [[nodiscard]] MODULI_INLINE Words enter(Words word) const { return word; }
  [[nodiscard]] MODULI_INLINE Words enter_inverse(Words word) const { return below_bound<2>(word); }
  [[nodiscard]] MODULI_INLINE Words leave(Words x) const { return leave_product(below_bound<2 * slack>(x)); }
  [[nodiscard]] MODULI_INLINE Words leave_lazily(Words x) const {
    return slack > 2 ? below_bound<2 * slack>(x) : x;
  }
  [[nodiscard]] MODULI_INLINE Words leave_product(Words x) const {
    if constexpr (slack > 2) x = L::reduce_once(x, p() + p());
    if constexpr (slack > 1) x = L::reduce_once(x, p());
    return x;
  }

  /// w' p = w R - (w R mod p), so w' is an exact quotient, which a product modulo R finds.
  [[nodiscard]] MODULI_INLINE Twiddle<Words> prepare(Words w) const {
    return {w, (0 - leave_product(mul(w, r_))) * inverse_};
  }

  template <class Quotient>
  [[nodiscard]] MODULI_INLINE Words mul(Words y, Twiddle<Words, Quotient> w) const {
    if constexpr (Estimated) {
      return below_bound<4>(difference_of_products(y, w.factor, L::mul_high_estimate(y, w.quotient), p()));
    } else {
      return below_bound<2>(difference_of_products(y, w.factor, L::mul_high(y, w.quotient), p()));
    }
  }

  [[nodiscard]] MODULI_INLINE Words sum(Words x, Words y) const { return x + y; }
  [[nodiscard]] MODULI_INLINE Words difference(Words x, Words y) const { return L::whole(x + bound_) - y; }

  template <class Quotient>
  MODULI_INLINE void forward(Words& x, Words& y, Twiddle<Words, Quotient> w, Step step) const {
    const Words scaled = L::whole(mul(y, w));
    // A difference that is only added need not be positive: its reduction adds B instead of subtracting it.
    if (step.x_is_difference) x += bound_;
    const Words reduced = step.x_is_entered ? below_bound<2>(x) : below_bound<2 * slack>(x);
    x = sum(reduced, scaled);
    y = step.results_are_next_x ? reduced - scaled : difference(reduced, scaled);
  }

  template <class Quotient>
  MODULI_INLINE void forward_and_leave(Words& x, Words& y, Twiddle<Words, Quotient> w) const {
    const Words scaled = leave_product(L::whole(mul(y, w)));
    const Words reduced = leave(x);
    x = L::reduce_once(reduced + scaled, p());
    y = L::reduce_once(L::whole(reduced - scaled) + p(), p());
  }

  template <class Quotient>
  MODULI_INLINE void inverse(Words& x, Words& y, Twiddle<Words, Quotient> w, Step /*step*/) const {
    const Words total = sum(x, y);
    y = mul(difference(x, y), w);
    x = L::reduce_once(total, bound_);
  }

  /// Montgomery's product. With a below p, both high words are below p.
  [[nodiscard]] MODULI_INLINE Words product(Words a, Words b) const {
    a = leave(a);
    return below_bound<2>(L::mul_high(a, b) + p() - L::mul_high(a * b * inverse_, p()));
  }

 private:
  using PrimeField<L>::p;
  static constexpr int slack = 1 << (SpareBits - 1);

  /// For x below Multiple p.
  template <int Multiple>
  [[nodiscard]] MODULI_INLINE Words below_bound(Words x) const {
    static_assert(Multiple <= 2 * slack);
    return Multiple <= slack ? x : L::reduce_once(x, bound_);
  }

  Words bound_;
  Words inverse_;
  Twiddle<Words> r_;
};

}  // namespace moduli::detail
