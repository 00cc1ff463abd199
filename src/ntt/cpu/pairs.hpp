// The levels inside a vector. A pair of vectors is one block, and shuffles turn each of its next levels into
// butterflies between the two.
#pragma once

#include "ntt/cpu/registers.hpp"

#if MODULI_HAS_VECTORS
namespace moduli::MODULI_ISA {

/// Stage 0 is the order in memory. At stage k, the two vectors hold the two halves of each of the 2^k blocks
/// that the pair has become.
template <class T>
struct Stages {
  using Words = typename Lanes<T>::Words;
  static constexpr int lanes = Lanes<T>::count;
  static constexpr int last = std::countr_zero(unsigned{lanes});

  /// Which of the pair's values is at a place. Lane i holds block i % 2^k, so that a load can repeat the
  /// twiddles; only the last stage, which loads a whole vector of them, is free of that. What freedom is left
  /// makes some shuffles the cheap kind.
  static consteval int value_at(int stage, int place) {
    if (stage == last) return value_at(0, after_unpacking(place));
    if (stage == 1 && sizeof(T) == 4) return value_at(2, after_unpacking(place));
    return (place >> stage | place << (last + 1 - stage)) % (2 * lanes);
  }

  /// Where a value goes when the two vectors are interleaved within each 16 bytes.
  static consteval int after_unpacking(int place) {
    constexpr int run = 8 / sizeof(T);
    const int lane = place % lanes;
    return lane / run % 2 * lanes + lane / (2 * run) * 2 * run + lane % run * 2 + place / lanes;
  }

  static consteval int place_of(int stage, int value) {
    int place = 0;
    while (value_at(stage, place) != value) ++place;
    return place;
  }

  template <int From, int To>
  MODULI_INLINE static void move(Words& x, Words& y) {
    [&]<int... I>(std::integer_sequence<int, I...>) MODULI_INLINED {
      const Words first = shuffled<place_of(From, value_at(To, I))...>(x, y);
      y = shuffled<place_of(From, value_at(To, lanes + I))...>(x, y);
      x = first;
    }
    (std::make_integer_sequence<int, lanes>{});
  }

  /// The last stage's twiddles, from the order of their nodes to that of its lanes.
  MODULI_INLINE static Words in_last_order(Words w) {
    return [&]<int... I>(std::integer_sequence<int, I...>) MODULI_INLINED {
      return shuffled<value_at(last, I) / 2 ...>(w, w);
    }
    (std::make_integer_sequence<int, lanes>{});
  }

  /// The twiddles of a pair at a stage, from their level of the heap.
  template <class A, int Stage>
  MODULI_INLINE static auto twiddles(Heap<T> level, int pair) {
    const auto read = [&](const T* words) MODULI_INLINED {
      return load_repeated<Words, sizeof(T) << Stage>(words + (pair << Stage));
    };
    if constexpr (sizeof(T) == 4 && A::max_bits < 32) {
      // Shoup's product wants the odd lanes moved down, and a second load is cheaper than a shuffle.
      return Twiddle<Words, SpreadFactor>{read(level.factors),
                                          {read(level.quotients), read(level.quotients + 1)}};
    } else {
      return Twiddle<Words>{read(level.factors), read(level.quotients)};
    }
  }
};

}  // namespace moduli::MODULI_ISA
#endif
