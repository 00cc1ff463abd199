// Tests candidates, for one instruction set.
#include "factoring/kernels.hpp"

#include "platform/batch.hpp"

namespace moduli::MODULI_ISA {
namespace {

#if MODULI_HAS_VECTORS
struct Limbs {
  using Limb = WordBatch<0, 1, 2, 3>;
  using Sum = Limb;
  static constexpr int lanes = Limb::lanes;

#if defined(__AVX512IFMA__)
  static constexpr int bits = 52;
  MODULI_INLINE static void add_product(Sum* sum, const Limb& a, const Limb& b) {
    sum[0] = sum[0].plus_low52(a, b);
    sum[1] = sum[1].plus_high52(a, b);
  }
  /// A limb has no spare bit.
  MODULI_INLINE static void add_product(Sum* sum, const Limb& a, const Limb& b, int shift) {
    sum[0] = sum[0] + (Sum(0).plus_low52(a, b) << shift);
    sum[1] = sum[1] + (Sum(0).plus_high52(a, b) << shift);
  }
  MODULI_INLINE static Limb low_product(const Limb& a, const Limb& b) { return Sum(0).plus_low52(a, b); }
#else
  static constexpr int bits = detail::NarrowLimbs::bits;
  MODULI_INLINE static void add_product(Sum* sum, const Limb& a, const Limb& b, int shift = 0) {
    *sum = *sum + a.times_halves(b << shift);
  }
  MODULI_INLINE static Limb low_product(const Limb& a, const Limb& b) { return a.times_halves(b); }
#endif
  MODULI_INLINE static Limb load(const std::uint32_t* indices) { return Limb::from(indices); }
};
#else
struct Limbs : detail::NarrowLimbs {
  static constexpr int lanes = 1;
  static Limb load(const std::uint32_t* indices) { return *indices; }
};
std::uint64_t lane_bits(bool mask) { return mask ? 1 : 0; }
#endif

template <int N>
std::size_t keep_suspects(std::uint32_t p, const detail::Segment& segment, std::uint32_t* indices,
                          std::size_t count) {
  const detail::Ladder ladder(p, N * Limbs::bits);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; i += Limbs::lanes) {
    const detail::Candidate<Limbs, N> candidates(segment.first, segment.step, Limbs::load(indices + i));
    for (std::uint64_t lanes = lane_bits(candidates.may_divide(ladder)); lanes != 0; lanes &= lanes - 1) {
      if (const std::size_t place = i + __builtin_ctzll(lanes); place < count)
        indices[kept++] = indices[place];
    }
  }
  return kept;
}

template <int N = detail::limbs_for(95, Limbs::bits)>
detail::SuspectKernel with_limbs(int limbs) {
  // One narrow limb would not hold a step's product.
  if constexpr ((N - 1) * Limbs::bits > 48) {
    if (limbs < N) return with_limbs<N - 1>(limbs);
  }
  return keep_suspects<N>;
}

}  // namespace

detail::SuspectKernel suspect_kernel(int candidate_bits) {
  return with_limbs(detail::limbs_for(candidate_bits, Limbs::bits));
}

}  // namespace moduli::MODULI_ISA
