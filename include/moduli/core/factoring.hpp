// Whether a candidate q divides 2^p - 1, by Montgomery squarings on a few limbs, with no division.
// An arithmetic A has limbs of A::bits bits, sums with room to spare, add_product and low_product.
#pragma once

#include "moduli/core/transform/ptx.hpp"
#include "moduli/core/word.hpp"

namespace moduli::detail {

/// With R = 2^r, squaring 2^(r - f) gives 2^(r - 2f), or with a doubling 2^(r - (2f - 1)). So f is halved,
/// upward, from p + r until the start is a plain number, and the squarings lead back to 2^-p.
struct Ladder {
  int steps = 0;
  std::uint32_t doublings = 0;  ///< The first step's is the lowest bit.
  int start = 0;                ///< The exponent of the first value, below r / 2.

  MODULI_FN constexpr Ladder(std::uint32_t p, int r) {
    std::uint64_t f = std::uint64_t{p} + r;
    for (; f > static_cast<std::uint64_t>(r); f = (f + 1) / 2, ++steps) doublings = 2 * doublings + f % 2;
    start = r - static_cast<int>(f);
  }
};

/// A value below 2q stays so while q is below R / 8.
MODULI_FN constexpr int limbs_for(int candidate_bits, int limb_bits) {
  return (candidate_bits + 3 + limb_bits - 1) / limb_bits;
}

/// 28-bit limbs, whose products and their sums fit 64 bits.
struct NarrowLimbs {
  using Limb = std::uint32_t;
  using Sum = std::uint64_t;
  static constexpr int bits = 28;

  /// Adds a b 2^shift, for a shift of up to 2, to the sum. An arithmetic may add its high part to the next.
  MODULI_INLINE static void add_product(Sum* sum, Limb a, Limb b, int shift = 0) {
#if defined(__CUDA_ARCH__)
    *sum = ptx::add_product(*sum, a, b << shift);
#else
    *sum += Sum{a} * (b << shift);
#endif
  }
  /// Right in the bits of a limb.
  MODULI_INLINE static constexpr Limb low_product(Limb a, Limb b) { return a * b; }
};

template <class A, int N>
class Candidate {
 public:
  using Limb = typename A::Limb;
  using Sum = typename A::Sum;

  /// q = first + step index, which is odd. The step fits two limbs.
  MODULI_INLINE Candidate(u128 first, std::uint64_t step, const Limb& index) {
    Sum sums[N + 2];
    MODULI_UNROLL
    for (int i = 0; i < N + 2; ++i) sums[i] = i < N ? limb_of(first, i) : 0;
    MODULI_UNROLL
    for (int i = 0; i * A::bits < 48; ++i) A::add_product(sums + i, index, limb_of(step, i));
    MODULI_UNROLL
    for (int i = 0; i < N; ++i) {
      if (i > 0) carry_into(sums + i);
      q_[i] = Limb(sums[i] & mask);
    }
    // Newton's steps, from the three bits in which an odd number is its own inverse.
    Limb inverse = q_[0];
    MODULI_UNROLL
    for (int right = 3; right < A::bits; right *= 2)
      inverse = A::low_product(inverse, Limb(2) - A::low_product(inverse, q_[0]));
    negated_inverse_ = Limb(0) - inverse;
  }

  /// True for every divisor, and by chance for one in 2^(bits - 1) of the others.
  [[nodiscard]] MODULI_INLINE auto may_divide(const Ladder& ladder) const {
    Limb x[N];
    MODULI_UNROLL
    for (int i = 0; i < N; ++i) x[i] = limb_of(u128{1} << ladder.start, i);
    std::uint32_t doublings = ladder.doublings;
    for (int step = 0; step < ladder.steps; ++step, doublings >>= 1)
      square(x, static_cast<int>(doublings % 2));
    return x[0] == 1 || x[0] == ((q_[0] + 1) & mask);
  }

 private:
  static constexpr std::uint64_t mask = (std::uint64_t{1} << A::bits) - 1;

  MODULI_INLINE static std::uint64_t limb_of(u128 number, int i) {
    return static_cast<std::uint64_t>(number >> i * A::bits) & mask;
  }

  MODULI_INLINE static void carry_into(Sum* sum) { *sum = *sum + (sum[-1] >> A::bits); }

  /// x becomes x^2 2^doubling / R. Column by column, so that a GPU adds each product as it makes it.
  MODULI_INLINE void square(Limb (&x)[N], int doubling) const {
    Sum sums[2 * N];
    Limb multiples[N];
    MODULI_UNROLL
    for (Sum& sum : sums) sum = 0;
    MODULI_UNROLL
    for (int k = 0; k < 2 * N; ++k) {
      if (k > 0) carry_into(sums + k);
      MODULI_UNROLL
      for (int i = 0; i < N; ++i) {
        const int j = k - i;
        if (i <= j && j < N) A::add_product(sums + k, x[i], x[j], doubling + (i < j ? 1 : 0));
        if (0 < j && j < N) A::add_product(sums + k, multiples[i], q_[j]);
      }
      if (k >= N) continue;
      multiples[k] = A::low_product(Limb(sums[k]), negated_inverse_) & mask;
      A::add_product(sums + k, multiples[k], q_[0]);
    }
    MODULI_UNROLL
    for (int i = 0; i < N; ++i) x[i] = i + 1 < N ? Limb(sums[N + i] & mask) : Limb(sums[N + i]);
  }

  Limb q_[N];
  Limb negated_inverse_;
};

}  // namespace moduli::detail
