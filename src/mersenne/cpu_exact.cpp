// The passes on the finite fields that suit this instruction set.
#include "mersenne/cpu_lanes.hpp"
#include "mersenne/cpu_passes.hpp"

namespace moduli::MODULI_ISA::mersenne {
namespace {

#if defined(__AVX512IFMA__)

struct Lanes : MODULI_ISA::Lanes<std::uint64_t> {
  using Word = U64s;
  using Int = I64s;
};
using Field = detail::weighted::Field47<Lanes>;
inline int digit_slot(int lane) { return lane; }

#elif MODULI_HAS_VECTORS

/// 64 bits for each 32-bit lane, as the multiplier gives them.
struct EvenOdd {
  I64s even, odd;
};

#define MODULI_ON_BOTH_HALVES(op)                                                                        \
  MODULI_INLINE EvenOdd operator op(EvenOdd a, EvenOdd b) { return {a.even op b.even, a.odd op b.odd}; } \
  MODULI_INLINE EvenOdd operator op(EvenOdd a, std::int64_t b) { return {a.even op b, a.odd op b}; }
MODULI_ON_BOTH_HALVES(+)
MODULI_ON_BOTH_HALVES(-)
MODULI_ON_BOTH_HALVES(&)
MODULI_ON_BOTH_HALVES(<<)
MODULI_ON_BOTH_HALVES(>>)
#undef MODULI_ON_BOTH_HALVES

struct Lanes {
  using Word = U32s;
  using Int = EvenOdd;
  MODULI_INLINE static Int widen(Word a) { return mul_low_half({I64s(a), I64s(odd_lanes(a))}, Word{} + 1); }
  MODULI_INLINE static Int mul_wide(Word a, Word b) {
    return {mul_low_halves(I64s(a), I64s(b)), mul_low_halves(I64s(odd_lanes(a)), I64s(odd_lanes(b)))};
  }
  MODULI_INLINE static Int sub_product(Int sum, Word a, Word b) { return sum - mul_wide(a, b); }
  MODULI_INLINE static Int mul_low_half(Int a, Word uniform) {
    return {mul_low_halves(a.even, I64s(uniform)), mul_low_halves(a.odd, I64s(uniform))};
  }
  MODULI_INLINE static Word high_half(Int a) { return high_halves(U64s(a.even), U64s(a.odd)); }
};
using Field = detail::weighted::Field31<Lanes>;
inline int digit_slot(int lane) { return lane % 2 * (vector_bytes / 8) + lane / 2; }

MODULI_INLINE EvenOdd move_on(EvenOdd previous, EvenOdd current) {
  return {mersenne::move_on(previous.odd, current.odd), current.even};
}

#else

using Field = detail::weighted::Primes31::ScalarField;
inline int digit_slot(int lane) { return lane; }

#endif

}  // namespace
}  // namespace moduli::MODULI_ISA::mersenne

// The passes are written for that Field.
#include "mersenne/cpu_columns.hpp"

moduli::detail::weighted::AnyCpuPasses moduli::MODULI_ISA::exact_passes() { return &mersenne::passes; }
