// Butterflies in doubles with fused multiply-add, for primes below 2^50.
#pragma once

#include "moduli/core/exact_doubles.hpp"
#include "moduli/core/transform/field.hpp"

namespace moduli::detail {

/// A value is the bits of a double that holds a signed integer. A twiddle is w, with |w| < p / 2, and w / p.
///
/// w / p is off by about 2^-55, so for |y| < 4p < 2^52 the quotient of y w is below 2^51, where adding
/// 1.5 * 2^52 rounds it, and is off by at most 1/2 + 1/8. A product is thus within 0.63 p, and exact: both
/// parts of it are integers below 2^53.
/// Forward values are within 3.7 p: a reduced x, within 0.51 p, can take five products.
/// Inverse values are within 1.26 p: a product can take one sum, and the second is reduced.
template <class L>
class DoubleArithmetic : public PrimeField<L> {
 public:
  using Lane = typename L::Lane;
  using Words = typename L::Words;
  static constexpr int max_bits = 50;

  MODULI_FN explicit DoubleArithmetic(Lane prime)
      : PrimeField<L>(prime),
        prime_(Reals{} + static_cast<double>(prime)),
        inverse_(1.0 / prime_),
        inverse_error_(L::fma(-inverse_, prime_, Reals{} + 1.0) * inverse_) {}

  MODULI_FN static Lane product_divisor(Lane /*prime*/) { return 1; }

  [[nodiscard]] MODULI_INLINE Words enter(Words word) const {
    return L::as_words(L::as_reals(word | rounder_bits) - (prime_ + rounder));
  }
  [[nodiscard]] MODULI_INLINE Words enter_inverse(Words word) const { return enter(word); }
  [[nodiscard]] MODULI_INLINE Words leave(Words x) const { return leave_product(centre(x)); }
  [[nodiscard]] MODULI_INLINE Words leave_product(Words x) const {
    return L::reduce_once(L::as_words(L::as_reals(x) + (prime_ + rounder)) - rounder_bits, this->p());
  }

  [[nodiscard]] MODULI_INLINE Twiddle<Words> prepare(Words word) const {
    const Reals w = L::as_reals(centre(enter(word)));
    return {L::as_words(w), L::as_words(L::fma(w, inverse_, w * inverse_error_))};
  }

  [[nodiscard]] MODULI_INLINE Words mul(Words y, Twiddle<Words> w) const {
    return remainder(L::as_reals(y), L::as_reals(w.factor), round(L::as_reals(y), L::as_reals(w.quotient)));
  }

  [[nodiscard]] MODULI_INLINE Words sum(Words x, Words y) const {
    return L::as_words(L::as_reals(x) + L::as_reals(y));
  }
  [[nodiscard]] MODULI_INLINE Words difference(Words x, Words y) const {
    return L::as_words(L::as_reals(x) - L::as_reals(y));
  }

  MODULI_INLINE void forward(Words& x, Words& y, Twiddle<Words> w, Step step) const {
    const Words scaled = mul(y, w);
    if (step.layer % 5 == 0) x = centre(x);
    y = difference(x, scaled);
    x = sum(x, scaled);
  }

  MODULI_INLINE void inverse(Words& x, Words& y, Twiddle<Words> w, Step step) const {
    const Words total = sum(x, y);
    y = mul(difference(x, y), w);
    const int earlier_sums = step.sums == step.layer ? step.sums + 1 : step.sums;  // An input may be a sum.
    x = earlier_sums % 2 == 1 ? centre(total) : total;
  }

  /// With a reduced, the quotient is below 2^51 and its two roundings cost at most 1/2: the result is within
  /// p.
  [[nodiscard]] MODULI_INLINE Words product(Words a, Words b) const {
    const Reals x = L::as_reals(centre(a));
    const Reals y = L::as_reals(b);
    return remainder(x, y, round(x * y, inverse_));
  }

 private:
  using Reals = typename L::Reals;

  MODULI_INLINE static Reals round(Reals a, Reals b) { return rounded_product<L>(a, b); }
  [[nodiscard]] MODULI_INLINE Words remainder(Reals a, Reals b, Reals quotient) const {
    return L::as_words(product_remainder<L>(a, b, quotient, prime_));
  }

  [[nodiscard]] MODULI_INLINE Words centre(Words x) const {
    return L::as_words(L::fma(-round(L::as_reals(x), inverse_), prime_, L::as_reals(x)));
  }

  Reals prime_;
  Reals inverse_;
  Reals inverse_error_;
};

}  // namespace moduli::detail
