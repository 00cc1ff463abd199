// The number type of the instruction set being compiled, and the moves between its lanes.
#pragma once

#include <cstdint>
#include <utility>

#include "moduli/core/weighted/field31.hpp"
#include "moduli/core/weighted/field47.hpp"
#include "platform/lanes.hpp"

namespace moduli::MODULI_ISA::mersenne {

#if MODULI_HAS_VECTORS

/// Lane i is lane Source(i) of a followed by b.
template <auto Source, class V>
MODULI_INLINE V gather_lanes(V a, V b) {
  return [&]<int... I>(std::integer_sequence<int, I...>) {
    return __builtin_shufflevector(a, b, Source(I)...);
  }
  (std::make_integer_sequence<int, lane_count<V>>{});
}

template <int Step, int Count, bool Upper>
constexpr int transposed_lane(int i) {
  return ((i & Step) != 0 ? Count + i - Step : i) + (Upper ? Step : 0);
}

/// Exchanges ever larger blocks: each step is a shuffle that AVX2 has too.
template <int Step = 1, class V, int Count>
MODULI_INLINE void transpose(V (&rows)[Count]) {
  if constexpr (Step < Count) {
    MODULI_UNROLL
    for (int r = 0; r < Count; ++r) {
      if ((r & Step) != 0) continue;
      const V a = rows[r];
      const V b = rows[r + Step];
      rows[r] = gather_lanes<transposed_lane<Step, Count, false>>(a, b);
      rows[r + Step] = gather_lanes<transposed_lane<Step, Count, true>>(a, b);
    }
    transpose<2 * Step>(rows);
  }
}

constexpr int lane_below(int i) { return lane_count<I64s> - 1 + i; }

/// Each lane takes the one below it, and lane 0 the last of `previous`.
MODULI_INLINE I64s move_on(I64s previous, I64s current) {
  return gather_lanes<lane_below>(previous, current);
}

#endif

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
  return {move_on(previous.odd, current.odd), current.even};
}

#else

using Field = detail::weighted::Primes31::ScalarField;
inline int digit_slot(int lane) { return lane; }
inline void transpose(Field::Word (&/*one_lane*/)[1]) {}
inline std::int64_t move_on(std::int64_t previous, std::int64_t /*current*/) { return previous; }

#endif

}  // namespace moduli::MODULI_ISA::mersenne
