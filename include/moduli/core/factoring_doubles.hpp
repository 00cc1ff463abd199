// Whether a candidate q divides 2^p - 1, by Barrett squarings that share the work between a GPU's doubles
// and its integers. Doubles find the quotient and the size of the remainder, and integers its low 64 bits.
#pragma once

#include "moduli/core/exact_doubles.hpp"
#include "moduli/core/transform/lanes.hpp"
#include "moduli/core/word.hpp"

namespace moduli::detail {

/// The leading bits of p give a power of two that needs no reduction, and each other bit a squaring.
struct BarrettLadder {
  int steps = 0;
  std::uint32_t doublings = 0;  ///< The first step's is the lowest bit.
  u128 start;

  /// For candidates from `least` up.
  MODULI_FN constexpr BarrettLadder(std::uint32_t p, u128 least) {
    for (; p >= static_cast<std::uint32_t>(bit_length(least)); p /= 2, ++steps)
      doublings = 2 * doublings + p % 2;
    start = u128{1} << p;
  }
};

class BarrettCandidate {
 public:
  /// The range in which the bounds in square() hold.
  static constexpr u128 least = u128{1} << 40;
  static constexpr int max_bits = 79;

  MODULI_INLINE explicit BarrettCandidate(u128 q) : q_word_(static_cast<std::uint64_t>(q)) {
    const Number parts = Number::of(q);
    q_ = parts.high() + parts.low();
    q_error_ = parts.high() - q_ + parts.low();
    reciprocal_ = 1 / q_;
  }

  /// The low word of a number that is congruent to 2^p, and within 1.01 q of zero.
  [[nodiscard]] MODULI_INLINE std::uint64_t power(const BarrettLadder& ladder) const {
    Number x = Number::of(ladder.start);
    std::uint32_t doublings = ladder.doublings;
    for (int step = 0; step < ladder.steps; ++step, doublings >>= 1) x = square(x, doublings % 2);
    return x.word;
  }

  /// True for every divisor, and by chance for one in 2^62 of the others. p is odd, so the last doubling
  /// leaves 1 + q or 1 - q, and never 1.
  [[nodiscard]] MODULI_INLINE bool may_divide(const BarrettLadder& ladder) const {
    const std::uint64_t multiple = power(ladder) - 1;
    return multiple == q_word_ || multiple == 0 - q_word_;
  }

 private:
  using L = ScalarLanes<std::uint64_t>;

  /// It rounds to a multiple of 2^32.
  static constexpr double high_rounder = rounder * 0x1p32;

  // By halves, since the assembler does not drop the carries of a constant whose low half is 0.
  MODULI_INLINE static std::uint32_t low_half(std::uint64_t word) { return static_cast<std::uint32_t>(word); }
  MODULI_INLINE static std::uint32_t high_half(std::uint64_t word) { return low_half(word >> 32); }
  MODULI_INLINE static std::uint64_t joined(std::uint32_t high, std::uint32_t low) {
    return std::uint64_t{high} << 32 | low;
  }

  /// An integer within 2^83 of zero, as high() + low(): a multiple of 2^32 and the rest.
  struct Number {
    std::uint32_t top;   ///< The high half of the bits of high() + high_rounder.
    std::uint64_t word;  ///< The number modulo 2^64.

    MODULI_INLINE static Number of(u128 x) {
      return {high_half(L::as_words(high_rounder)) + static_cast<std::uint32_t>(x >> 64),
              static_cast<std::uint64_t>(x)};
    }
    /// From its low word, and an estimate times a scale that errs by less than 2^63 - 2^33.
    MODULI_INLINE static Number nearest(std::uint64_t word, double estimate, double scale) {
      const std::uint64_t below = L::as_words(L::fma(estimate, scale, high_rounder - 0x1p63));
      return {high_half(below) + (high_half(word) < low_half(below) ? 1 : 0), word};
    }

    [[nodiscard]] MODULI_INLINE double high() const {
      return L::as_reals(joined(top, high_half(word))) - high_rounder;
    }
    [[nodiscard]] MODULI_INLINE double low() const { return low_half(word); }
  };

  /// 2^doubling (x^2 - c q), where c is within 0.501 of x^2 / q. So x stays within 1.01 q of zero.
  [[nodiscard]] MODULI_INLINE Number square(Number x, std::uint32_t doubling) const {
    const double high = x.high();
    const double low = x.low();
    // The upper part of c is a multiple of 2^32, and leaves under 0.55 q 2^32 of the square of `high`.
    const double leading = high * high;
    const double upper_sum = L::fma(leading, reciprocal_, high_rounder);
    const double upper = upper_sum - high_rounder;
    double rest = L::fma(-upper, q_, leading) + L::fma(-upper, q_error_, L::fma(high, high, -leading));
    // Now under 2.6 q 2^32.
    rest = L::fma(L::fma(2, high, low), low, rest);
    const double lower_sum = L::fma(rest, reciprocal_, rounder);
    // The roundings, and the want of q_error_ here, add up to under 9 q 2^(32 - 53), or 0.29 2^63.
    rest = L::fma(rounder - lower_sum, q_, rest);

    const std::uint64_t lower = L::as_words(lower_sum);
    const std::uint64_t c = joined(
        low_half(L::as_words(upper_sum)) + high_half(lower) - high_half(rounder_bits), low_half(lower));
    return Number::nearest(difference_of_products(x.word, x.word, c, q_word_) << doubling, rest,
                           doubling != 0 ? 2 : 1);
  }

  std::uint64_t q_word_;
  double q_;
  double q_error_;  ///< q - q_, exactly.
  double reciprocal_;
};

}  // namespace moduli::detail
