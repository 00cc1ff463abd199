// The passes on doubles.

// It interleaves the butterflies' sums with their products, which have other pipes. That takes 32 registers.
#if !defined(__clang__) && defined(__AVX512F__)
#pragma GCC optimize("schedule-insns", "sched-pressure")
#endif

#include "mersenne/cpu_lanes.hpp"
#include "mersenne/cpu_passes.hpp"

namespace moduli::MODULI_ISA::mersenne {
namespace {

#if MODULI_HAS_VECTORS

struct DoubleLanes {
  using Word = F64s;
  MODULI_INLINE static Word mul_add(Word a, Word b, Word c) { return fused_multiply_add(a, b, c); }
#if defined(__AVX512F__)
  MODULI_INLINE static Word farther(Word largest, Word x) {
    constexpr int larger_magnitude_without_sign = 0b1011;
    return _mm512_mask_range_pd(largest, 0xFF, largest, x, larger_magnitude_without_sign);
  }
#else
  MODULI_INLINE static Word farther(Word largest, Word x) {
    return _mm256_max_pd(largest, Word(I64s(x) & INT64_MAX));
  }
#endif
};
using Field = detail::weighted::DoubleField<DoubleLanes>;

#else

using Field = detail::weighted::Doubles::ScalarField;

#endif

inline int digit_slot(int lane) { return lane; }

}  // namespace
}  // namespace moduli::MODULI_ISA::mersenne

// The passes are written for that Field.
#include "mersenne/cpu_columns.hpp"

moduli::detail::weighted::AnyCpuPasses moduli::MODULI_ISA::double_passes() { return &mersenne::passes; }
