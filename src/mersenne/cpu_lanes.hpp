// The moves between the lanes of the instruction set being compiled.
#pragma once

#include <cstdint>
#include <utility>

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
  // Between the quarters of 512 bits, only the shuffle that takes every second one needs no table.
  constexpr int quarter = Count / 4;
  if (vector_bytes == 64 && Step >= quarter)
    return (2 * (i / quarter) + (Upper ? 1 : 0)) * quarter + i % quarter;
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
template <class V>
MODULI_INLINE V move_on(V previous, V current) {
  return gather_lanes<lane_below>(previous, current);
}

#else

template <class Word>
void transpose(Word (&/*one_lane*/)[1]) {}

template <class Int>
Int move_on(Int previous, Int /*current*/) {
  return previous;
}

#endif

}  // namespace moduli::MODULI_ISA::mersenne
