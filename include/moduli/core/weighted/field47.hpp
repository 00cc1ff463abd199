// Two primes below 2^47 in Shoup arithmetic: the number type for 52-bit multipliers.
#pragma once

#include <cstdint>

#include "moduli/core/weighted/digits.hpp"

namespace moduli::detail::weighted {

template <class Lanes>
class Field47;

inline constexpr std::uint64_t low52 = (std::uint64_t{1} << 52) - 1;

/// One lane. The products are of the operands' low 52 bits.
struct Lane52 {
  using Word = std::uint64_t;
  using Int = std::int64_t;
  MODULI_INLINE static Word add_product_low52(Word sum, Word a, Word b) { return sum + (a * b & low52); }
  MODULI_INLINE static Word add_product_high52(Word sum, Word a, Word b) {
    return sum + static_cast<Word>(u128{a & low52} * (b & low52) >> 52);
  }
};

struct Primes47 {
  using Scalar = std::uint64_t;
  using Digit = std::int64_t;
  using SavedDigit = Digit;
  using ScalarField = Field47<Lane52>;
  static constexpr int primes = 2;
  static constexpr int prime_bits = 47;
  static constexpr int largest_radix = 7;
  static constexpr int factor_parts = 2;
  static constexpr std::int64_t radix = -(std::int64_t{1} << 52);
  static constexpr std::int64_t digit_divisor = 1;
};

/// Values are signed, and only their low 52 bits count. A tight one is within 2q of zero. Sums are never
/// reduced: eight of them stay within 16q, and lifting adds 16q, so a loose value lies in (0, 2^52).
/// A factor is w and w 2^52 / q rounded up, which puts each product within q of zero.
template <class Lanes>
class Field47 {
 public:
  using System = Primes47;
  using Word = typename Lanes::Word;
  using Int = typename Lanes::Int;
  using Factor = Prepared<Word, 2>;

  const PrimeConstants<System>& constants;

  MODULI_INLINE explicit Field47(const PrimeConstants<System>& prime)
      : constants(prime),
        q_(Word{} + prime.prime),
        minus_q_(Word{} - prime.prime),
        bias_(Word{} + 16 * prime.prime),
        twice_bias_(bias_ + bias_) {}

  MODULI_INLINE Word add(Word a, Word b) const { return a + b; }
  MODULI_INLINE Word sub(Word a, Word b) const { return a - b; }
  MODULI_INLINE Word loose_add(Word a, Word b) const { return a + b; }
  MODULI_INLINE Word loose_sub(Word a, Word b) const { return a - b; }
  MODULI_INLINE Word lift(Word x) const { return x + bias_; }
  /// Within q of zero, so that the sum of two is still tight.
  MODULI_INLINE Word settle(Word x) const {
    return Lanes::add_product_low52(x, high(x, spread<Word>(constants.one)), minus_q_);
  }

  MODULI_INLINE Word mul(Word x, const Factor& f) const {
    return Lanes::add_product_low52(low(x, f), high(x, f), minus_q_);
  }
  MODULI_INLINE Word loose_mul(Word x, const Factor& f) const {
    return Lanes::add_product_low52(low(x, f, bias_), high(x, f), minus_q_);
  }
  MODULI_INLINE Word dot(Word x, const Factor& f, Word y, const Factor& g) const {
    return Lanes::add_product_low52(low(y, g, low(x, f)), high(y, g, high(x, f)), minus_q_);
  }
  MODULI_INLINE Word dot_minus(Word x, const Factor& f, Word y, const Factor& g) const {
    return dot(x, f, twice_bias_ - y, g);
  }
  // quotient q = w 2^52 + x, with x in [0, q).
  MODULI_INLINE Factor factor(Word x) const {
    const Word quotient = Lanes::add_product_low52(Word{}, canonical(x), Word{} + constants.inverse);
    return {{Lanes::add_product_high52(Word{}, quotient, q_), quotient}};
  }

  MODULI_INLINE Word from_integer(Int digit) const { return lift(Word(digit)); }
  MODULI_INLINE static Int widen(Word x) { return Int(x); }

  /// y0 + q0 y1, with y1 taken nearest to zero: it is raised by half of q1 for the unsigned product.
  MODULI_INLINE static LongInteger<Int> combine(const Field47 (&f)[2], const Word (&y)[2]) {
    const Word half = f[1].q_ >> 1;
    const Word upper = f[1].canonical(y[1]);
    const Word raised = f[1].below(upper + half, f[1].q_);
    const Word first = ((y[0] + f[0].q_) & low52) - f[0].q_;
    return {Int(Lanes::add_product_low52(first - Lanes::add_product_low52(Word{}, half, f[0].q_), raised,
                                         f[0].q_)),
            Int(Lanes::add_product_high52(Word{} - Lanes::add_product_high52(Word{}, half, f[0].q_), raised,
                                          f[0].q_))};
  }

 private:
  MODULI_INLINE Word low(Word x, const Factor& f, Word sum = Word{}) const {
    return Lanes::add_product_low52(sum, x, f.part[0]);
  }
  MODULI_INLINE Word high(Word x, const Factor& f, Word sum = Word{}) const {
    return Lanes::add_product_high52(sum, x, f.part[1]);
  }
  MODULI_INLINE static Word below(Word x, Word bound) { return x - bound < x ? x - bound : x; }
  MODULI_INLINE Word canonical(Word tight) const {
    return below(below((tight + 2 * q_) & low52, 2 * q_), q_);
  }

  Word q_, minus_q_, bias_, twice_bias_;
};

}  // namespace moduli::detail::weighted
