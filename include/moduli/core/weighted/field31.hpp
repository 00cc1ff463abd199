// Three primes below 2^31 in signed Montgomery arithmetic: the number type for 32-bit multipliers.
#pragma once

#include <cstdint>

#include "moduli/core/weighted/digits.hpp"

namespace moduli::detail::weighted {

template <class Lanes>
class Field31;

/// One lane, on the host or in a GPU thread. The products are signed.
struct Lane32 {
  using Word = std::uint32_t;
  using Int = std::int64_t;
  MODULI_INLINE static Int widen(Word a) { return static_cast<std::int32_t>(a); }
  MODULI_INLINE static Int mul_wide(Word a, Word b) {
#if defined(__CUDA_ARCH__)
    Int product;  // Left to itself, nvcc often widens the operands first, at three times the cost.
    asm("mul.wide.s32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
    return product;
#else
    return widen(a) * widen(b);
#endif
  }
  /// sum - a b, for any b but -2^31. A multiply-add cannot negate its product, but can an operand.
  MODULI_INLINE static Int sub_product(Int sum, Word a, Word b) { return sum + mul_wide(a, -b); }
  /// The low half of a, times a word that is the same in every lane.
  MODULI_INLINE static Int mul_low_half(Int a, Word uniform) {
    return mul_wide(static_cast<Word>(a), uniform);
  }
  MODULI_INLINE static Word high_half(Int a) { return static_cast<Word>(a >> 32); }
};

struct Primes31 {
  using Scalar = std::uint32_t;
  using Digit = std::int64_t;
  using SavedDigit = Digit;
  using ScalarField = Field31<Lane32>;
  static constexpr int primes = 3;
  static constexpr int prime_bits = 31;
  static constexpr int largest_radix = 7;
  static constexpr int factor_parts = 1;
  static constexpr std::int64_t radix = std::int64_t{1} << 32;
  static constexpr std::int64_t digit_divisor = radix;  // from_integer divides by it.
};

/// A tight value lies in [0, q), a loose one in [-q, q), and a factor within q / 2 of zero.
template <class Lanes>
class Field31 {
 public:
  using System = Primes31;
  using Word = typename Lanes::Word;
  using Int = typename Lanes::Int;
  using Factor = Prepared<Word, 1>;

  const PrimeConstants<System>& constants;

  MODULI_INLINE explicit Field31(const PrimeConstants<System>& prime)
      : constants(prime),
        q_(Word{} + prime.prime),
        minus_q_(Word{} - prime.prime),
        inverse_(Word{} + prime.inverse) {}

  MODULI_INLINE Word lift(Word x) const { return x; }
  MODULI_INLINE Word loose_add(Word a, Word b) const { return a + b + minus_q_; }
  MODULI_INLINE Word loose_sub(Word a, Word b) const { return a - b; }
  MODULI_INLINE Word settle(Word x) const { return min(x, x + q_); }
  MODULI_INLINE Word add(Word a, Word b) const { return min(a + b, loose_add(a, b)); }
  MODULI_INLINE Word sub(Word a, Word b) const { return settle(a - b); }

  MODULI_INLINE Word loose_mul(Word x, Factor f) const { return reduce(Lanes::mul_wide(x, f.part[0])); }
  MODULI_INLINE Word mul(Word x, Factor f) const { return settle(loose_mul(x, f)); }
  MODULI_INLINE Word dot(Word x, Factor f, Word y, Factor g) const {
    return settle(reduce(Lanes::mul_wide(x, f.part[0]) + Lanes::mul_wide(y, g.part[0])));
  }
  MODULI_INLINE Word dot_minus(Word x, Factor f, Word y, Factor g) const {
    return settle(reduce(Lanes::sub_product(Lanes::mul_wide(x, f.part[0]), y, g.part[0])));
  }
  MODULI_INLINE Factor factor(Word x) const { return {{x > (q_ >> 1) ? x + minus_q_ : x}}; }

  MODULI_INLINE Word from_integer(Int digit) const { return reduce(digit); }
  MODULI_INLINE static Int widen(Word x) { return Lanes::widen(x); }

  /// y0 + q0 (y1 + q1 y2), with y2 taken nearest to zero.
  MODULI_INLINE static LongInteger<Int> combine(const Field31 (&f)[3], const Word (&y)[3]) {
    const Int upper = Lanes::widen(y[1]) + Lanes::mul_wide(f[2].factor(y[2]).part[0], f[1].q_);
    const Int low = Lanes::widen(y[0]) + Lanes::mul_low_half(upper, f[0].q_);
    // The low half counted as signed, so the high half is rounded to match.
    const Int high = Lanes::mul_wide(Lanes::high_half(upper + (std::int64_t{1} << 31)), f[0].q_);
    constexpr int gap = LongInteger<Int>::low_bits - 32;
    return {low + ((high & ((1 << gap) - 1)) << 32), high >> gap};
  }

 private:
  MODULI_INLINE static Word min(Word a, Word b) { return a < b ? a : b; }

  // t / 2^32 in (-q, q), for |t| < 2^31 q: which holds for two products of any words with factors.
  MODULI_INLINE Word reduce(Int t) const {
    return Lanes::high_half(t + Lanes::mul_low_half(Lanes::mul_low_half(t, inverse_), minus_q_));
  }

  Word q_, minus_q_, inverse_;
};

}  // namespace moduli::detail::weighted
