// Radix-2^k networks of butterflies on values in registers.
//
// A transform splits x^n - s^n into linear factors. Level l has 2^l blocks, and block b splits its
// x^2m - t^2 into x^m - t, for block 2b of the next level, and x^m + t, for block 2b + 1. Its twiddle is
// t = (s w^reversed(b))^m, where b is reversed in l bits. The result is in bit-reversed order.
#pragma once

#include "moduli/core/transform/field.hpp"

namespace moduli::detail {

/// What is known of a forward network's inputs. The more, the fewer instructions.
enum class Start {
  at_any_level,  ///< Its first levels may be skipped.
  at_top,        ///< Every level runs.
  from_words,    ///< Every level runs, on values straight from `enter`.
};

/// One level of a network of 2^Levels values. twiddle(level, block) counts both from the network's root.
template <int Levels, int Level, Start From = Start::at_any_level, class Arithmetic, class Words,
          class Twiddles>
MODULI_INLINE void forward_level(const Arithmetic& arithmetic, Words* values, const Twiddles& twiddle) {
  constexpr int half = 1 << (Levels - 1 - Level);
  constexpr bool whole = From != Start::at_any_level;
  MODULI_UNROLL
  for (int block = 0; block < 1 << Level; ++block) {
    const auto w = twiddle(Level, block);
    const int first = 2 * half * block;
    MODULI_UNROLL
    for (int i = 0; i < half; ++i) {
      Step step{Level, Levels, 0};
      step.x_is_entered = From == Start::from_words && Level == 0;
      step.x_is_difference = whole && block % 2 == 1;
      step.results_are_next_x = whole && i < half / 2;
      arithmetic.forward(values[first + i], values[first + i + half], w, step);
    }
  }
}

template <int Levels, int Level = 0, class Arithmetic, class Words, class Twiddles>
MODULI_INLINE void forward_network(const Arithmetic& arithmetic, Words* values, const Twiddles& twiddle) {
  if constexpr (Level < Levels) {
    forward_level<Levels, Level>(arithmetic, values, twiddle);
    forward_network<Levels, Level + 1>(arithmetic, values, twiddle);
  }
}

/// A butterfly of the last level, to canonical words.
template <class Arithmetic, class Words, class W>
MODULI_INLINE void forward_and_leave(const Arithmetic& arithmetic, Words& x, Words& y, const W& w,
                                     Step step) {
  if constexpr (requires { arithmetic.forward_and_leave(x, y, w); }) {
    arithmetic.forward_and_leave(x, y, w);
  } else {
    arithmetic.forward(x, y, w, step);
    x = arithmetic.leave(x);
    y = arithmetic.leave(y);
  }
}

/// Undoes a level, given the inverses of its twiddles, and doubles the values.
template <int Levels, int Level, class Arithmetic, class Words, class Twiddles>
MODULI_INLINE void inverse_level(const Arithmetic& arithmetic, Words* values, const Twiddles& twiddle) {
  constexpr int layer = Levels - 1 - Level;
  constexpr int half = 1 << layer;
  static_assert(half <= 32);
  MODULI_UNROLL
  for (int block = 0; block < 1 << Level; ++block) {
    const auto w = twiddle(Level, block);
    const int first = 2 * half * block;
    MODULI_UNROLL
    for (int i = 0; i < half; ++i) {
      // Value i of a block was last multiplied in the layer of its top set bit.
      const int sums = layer - (i > 0) - (i > 1) - (i > 3) - (i > 7) - (i > 15);
      arithmetic.inverse(values[first + i], values[first + i + half], w, {layer, Levels, sums});
    }
  }
}

/// Undoes the levels from Levels - 1 down to Last.
template <int Levels, int Last = 0, int Level = Levels - 1, class Arithmetic, class Words, class Twiddles>
MODULI_INLINE void inverse_network(const Arithmetic& arithmetic, Words* values, const Twiddles& twiddle) {
  if constexpr (Level >= Last) {
    inverse_level<Levels, Level>(arithmetic, values, twiddle);
    inverse_network<Levels, Last, Level - 1>(arithmetic, values, twiddle);
  }
}

/// Level 0 of a whole inverse transform, after inverse_network<Levels, 1>: scales the values, and leaves
/// canonical words. `scaled_twiddle` is the scale times the level's inverse twiddle.
template <int Levels, class Arithmetic, class Words>
MODULI_INLINE void finish_inverse(const Arithmetic& arithmetic, Words* values, Twiddle<Words> scale,
                                  Twiddle<Words> scaled_twiddle) {
  constexpr int half = 1 << (Levels - 1);
  MODULI_UNROLL
  for (int i = 0; i < half; ++i) {
    const Words x = values[i];
    const Words y = values[i + half];
    values[i] = arithmetic.leave_product(arithmetic.mul(arithmetic.sum(x, y), scale));
    values[i + half] = arithmetic.leave_product(arithmetic.mul(arithmetic.difference(x, y), scaled_twiddle));
  }
}

}  // namespace moduli::detail
