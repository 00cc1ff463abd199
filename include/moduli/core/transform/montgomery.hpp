// Butterflies for primes that fill their word: 32, 64 or 128 bits.
#pragma once

#include "moduli/core/transform/field.hpp"

namespace moduli::detail {

inline constexpr std::uint64_t goldilocks = 0xFFFF'FFFF'0000'0001;

/// With no spare bit, every value is canonical. A twiddle is w R mod p, and that times 1 / p modulo R.
template <class L, bool Goldilocks = false>
class MontgomeryArithmetic : public PrimeField<L> {
 public:
  using Lane = typename L::Lane;
  using Words = typename L::Words;
  static constexpr int max_bits = width<Lane>;

  MODULI_FN explicit MontgomeryArithmetic(Lane prime)
      : PrimeField<L>(prime),
        inverse_(L::splat(word_inverse(prime))),
        r_squared_(
            with_quotient(L::splat(divide<Lane>({this->product_divisor(prime), 0}, prime).remainder))) {}

  [[nodiscard]] MODULI_INLINE Words enter(Words word) const { return difference(word, p()); }
  [[nodiscard]] MODULI_INLINE Words enter_inverse(Words word) const { return enter(word); }
  [[nodiscard]] MODULI_INLINE Words leave(Words x) const { return x; }
  [[nodiscard]] MODULI_INLINE Words leave_product(Words x) const { return x; }

  [[nodiscard]] MODULI_INLINE Twiddle<Words> prepare(Words w) const {
    return with_quotient(mul(w, r_squared_));
  }

  /// The two products have the same low word, and high words below p.
  [[nodiscard]] MODULI_INLINE Words mul(Words y, Twiddle<Words> w) const {
    return difference(L::mul_high(y, w.factor), high_of_multiple(y * w.quotient));
  }

  [[nodiscard]] MODULI_INLINE Words sum(Words x, Words y) const { return difference(x, p() - y); }
  [[nodiscard]] MODULI_INLINE Words difference(Words x, Words y) const { return L::sub_reduced(x, y, p()); }

  MODULI_INLINE void forward(Words& x, Words& y, Twiddle<Words> w, Step /*step*/) const {
    const Words scaled = mul(y, w);
    y = difference(x, scaled);
    x = sum(x, scaled);
  }

  MODULI_INLINE void inverse(Words& x, Words& y, Twiddle<Words> w, Step /*step*/) const {
    const Words total = sum(x, y);
    y = mul(difference(x, y), w);
    x = total;
  }

  [[nodiscard]] MODULI_INLINE Words product(Words a, Words b) const { return mul(a, with_quotient(b)); }

 private:
  using PrimeField<L>::p;

  [[nodiscard]] MODULI_INLINE Words high_of_multiple(Words q) const {
    if constexpr (Goldilocks) {
      // q p = 2^64 q - 2^32 q + q, whose low word may borrow.
      const Words high = q - (q >> 32);
      return q < q << 32 ? high - 1 : high;
    } else {
      return L::mul_high(q, p());
    }
  }

  [[nodiscard]] MODULI_INLINE Twiddle<Words> with_quotient(Words factor) const {
    return {factor, factor * inverse_};
  }

  Words inverse_;
  Twiddle<Words> r_squared_;
};

}  // namespace moduli::detail
