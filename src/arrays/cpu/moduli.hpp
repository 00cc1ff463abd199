// A modulus in each lane of a WordBatch, with the members of Modulus that the formulas use. Quotients are
// estimated in doubles, which takes any modulus, odd or even, with one division to set it up.
#pragma once

#include "moduli/core/exact_doubles.hpp"
#include "platform/batch.hpp"

#if MODULI_HAS_VECTORS
namespace moduli::MODULI_ISA {

template <class M, class Words>
struct LaneResidue {
  const M* m;
  Words word;

  [[nodiscard]] MODULI_INLINE Words value() const { return word; }
  MODULI_INLINE LaneResidue operator+(const LaneResidue& other) const {
    return {m, m->add(word, other.word)};
  }
  MODULI_INLINE LaneResidue operator-(const LaneResidue& other) const {
    return {m, m->sub(word, other.word)};
  }
  MODULI_INLINE LaneResidue operator*(const LaneResidue& other) const {
    return {m, m->mul(word, other.word)};
  }
  MODULI_INLINE auto operator==(const LaneResidue& other) const { return word == other.word; }
  MODULI_INLINE friend LaneResidue choose(const typename Words::Masks& mask, const LaneResidue& a,
                                          const LaneResidue& b) {
    return {a.m, choose(mask, a.word, b.word)};
  }
};

enum class Range {
  narrow,  ///< To 2^50.
  wide,    ///< To 2^64 - 2^48.
  full     ///< To 2^64, which is given as 0.
};

constexpr Range range_of(std::uint64_t largest_residue) {
  if (largest_residue >> 50 == 0) return Range::narrow;
  return ~largest_residue >> 48 != 0 ? Range::wide : Range::full;
}

/// Operands are reduced, but for that of `reduce`.
template <class Words, Range range>
class LaneModuli {
 public:
  MODULI_INLINE explicit LaneModuli(const Words& m)
      : m_(m), real_(range == Range::narrow ? m.small_real() : max().real() + 1.0), inverse_(1.0 / real_) {}

#if defined(__AVX512IFMA__)
  /// One modulus is worth the long division that IFMA's product needs.
  MODULI_INLINE explicit LaneModuli(std::uint64_t m) : LaneModuli(Words(m)) {
    has_reciprocal_ = true;
    if constexpr (range == Range::narrow) reciprocal_ = (u128{1} << 104) / m;
  }
#endif

  [[nodiscard]] MODULI_INLINE Words value() const { return m_; }
  [[nodiscard]] MODULI_INLINE Words max() const { return m_ - 1; }
  [[nodiscard]] MODULI_INLINE Words sub(const Words& a, const Words& b) const {
    return choose(a < b, a - b + m_, a - b);
  }
  [[nodiscard]] MODULI_INLINE Words add(const Words& a, const Words& b) const { return sub(a, m_ - b); }
  [[nodiscard]] MODULI_INLINE Words neg(const Words& a) const { return sub(0, a); }

  /// x is reduced, or is 1.
  [[nodiscard]] MODULI_INLINE LaneResidue<LaneModuli, Words> residue(const Words& x) const {
    return {this, choose(x == m_, 0, x)};
  }

  [[nodiscard]] MODULI_INLINE Words reduce(const Words& x) const {
    if constexpr (range == Range::narrow) {
      // The first remainder is within m / 2 + 2^13.
      const Reals high = (x >> 32).small_real() * 0x1p32;
      const Reals rest =
          Reals::fma(-(high * inverse_).template rounded<detail::Rounding::nearest>(), real_, high) +
          (x & 0xFFFF'FFFF).small_real();
      return Words::of_small(Reals::fma(-detail::rounded_product<Reals>(rest, inverse_), real_, rest))
          .lifted(m_);
    } else {
      return mul_in_halves(residue(1).word, x);
    }
  }

  [[nodiscard]] MODULI_INLINE Words mul(const Words& a, const Words& b) const {
    if constexpr (range == Range::narrow) {
#if defined(__AVX512IFMA__)
      if (has_reciprocal_) return mul_in_52_bits(a, b);
#endif
      // Two roundings move the quotient by at most 1/4, so the remainder is within 3 m / 4.
      const Reals x = a.small_real();
      const Reals y = b.small_real();
      const Reals quotient = detail::rounded_product<Reals>(x * y, inverse_);
      return Words::of_small(detail::product_remainder<Reals>(x, y, quotient, real_)).lifted(m_);
    } else {
      return mul_in_halves(a, b);
    }
  }

 private:
  using Reals = typename Words::Reals;

#if defined(__AVX512IFMA__)
  /// 2^52 a / m is short by less than 2, so the quotient is short by less than 3/2.
  [[nodiscard]] MODULI_INLINE Words mul_in_52_bits(const Words& a, const Words& b) const {
    const Words zero = 0;
    const Words ratio = zero.plus_low52(a, static_cast<std::uint64_t>(reciprocal_ >> 52))
                            .plus_high52(a, static_cast<std::uint64_t>(reciprocal_));
    const Words rest = zero.plus_low52(a, b).plus_low52(zero.plus_high52(b, ratio), zero - m_);
    return ((rest & ((std::uint64_t{1} << 52) - 1)) - m_).lifted(m_);
  }

  bool has_reciprocal_ = false;
  u128 reciprocal_ = 0;
#endif

  /// Takes any b, one half at a time. Each quotient is below 2^33 and is estimated within 2^-18, so each
  /// remainder is within m (1/2 + 2^-18), and a word holds it with its sign. In the full range that may just
  /// overflow, but then the fraction that the quotient dropped tells the sign.
  [[nodiscard]] MODULI_INLINE Words mul_in_halves(const Words& a, const Words& b) const {
    const Words high = b >> 32;
    const Words low = b & 0xFFFF'FFFF;
    const Reals ratio = a.real() * inverse_;
    const Reals first = Reals::fma(ratio, high.small_real(), detail::rounder);
    const Words rest = a * high - (Words::bits_of(first) - detail::rounder_bits) * m_;
    Reals real_rest = rest.signed_real();
    if constexpr (range == Range::full) {
      const Reals fraction = Reals::fma(ratio, high.small_real(), detail::rounder - first);
      const Reals wraps =
          detail::rounded_product<Reals>(Reals::fma(fraction, real_, -real_rest), Reals(0x1p-64));
      real_rest = Reals::fma(wraps, 0x1p64, real_rest);
    }
    const Reals estimate = Reals::fma(ratio, low.small_real(), real_rest * (inverse_ * 0x1p32));
    const Reals second = estimate + detail::rounder;
    const Words result = (rest << 32) + a * low - (Words::bits_of(second) - detail::rounder_bits) * m_;
    if constexpr (range == Range::full) {
      const Reals fraction = estimate - (second - detail::rounder);
      return choose(fraction < -0.25 || (fraction < 0.25 && result.negative()), result + m_, result);
    } else {
      return choose(result.negative(), result + m_, result);
    }
  }

  Words m_;
  Reals real_;
  Reals inverse_;
};

}  // namespace moduli::MODULI_ISA
#endif
