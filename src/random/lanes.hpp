// A generator in each lane of two vector registers, for PER_ISA sources.
#pragma once

#include "platform/batch.hpp"
#include "platform/lanes.hpp"
#include "random/kernels.hpp"

#if MODULI_HAS_VECTORS
namespace moduli::MODULI_ISA {

inline constexpr int word_lanes = vector_bytes / 4;
inline constexpr int rows_at_once = detail::cpu::shortest_run;

/// Successive draws of each register's lanes. Philox needs room for one block more.
using DrawRows = U32s[2][rows_at_once + 4];

/// Fetches a few lines of the output at a time: a burst would stall.
struct Prefetcher {
  const char* line;
  std::size_t bytes_per_draw;

  /// With no branch, which would spill the generators' registers.
  MODULI_INLINE void fetch(int rows) {
    MODULI_UNROLL
    for (int i = 0; i < rows * word_lanes / 4; ++i, line += 8 * bytes_per_draw)
      __builtin_prefetch(line, 0, 2);
  }
};

/// Each has draw(rows, output), which returns the first of the rows_at_once rows that count.
template <class Engine>
class EngineLanes;

/// word(engine) of a register's worth of states.
template <class State, class Word>
MODULI_INLINE U32s gathered(const State* states, const Word& word) {
  U32s words;
  for (int lane = 0; lane < word_lanes; ++lane) words[lane] = word(states[lane].engine);
  return words;
}

/// In doubles, where a product is exact and costs one instruction. Residues are signed.
template <class Recurrence>
class RecurrenceLanes {
 public:
  template <class State, class Part>
  MODULI_INLINE RecurrenceLanes(const State* states, const Part& part) {
    for (int i = 0; i < 3; ++i) {
      double values[Reals::lanes];
      for (int lane = 0; lane < Reals::lanes; ++lane) values[lane] = part(states[lane].engine).x[i];
      x_[i] = reduced(Reals::from(values));
    }
  }

  /// Below the modulus.
  MODULI_INLINE void next(U32s (&words)[2]) {
    constexpr bool skips_newest = Recurrence::newest == 0;
    static_assert(skips_newest || Recurrence::middle == 0);
    const Reals value = reduced(Reals::fma(x_[skips_newest ? 1 : 2], Recurrence::middle + Recurrence::newest,
                                           x_[0] * Recurrence::oldest));
    x_[0] = x_[1], x_[1] = x_[2], x_[2] = value;
    const Reals bits = value + detail::rounder;
    for (int i = 0; i < 2; ++i) {
      const U32s word = even_lanes(U32s(bits.at[2 * i]), U32s(bits.at[2 * i + 1]));
      words[i] = I32s(word) < 0 ? word + Recurrence::modulus : word;
    }
  }

 private:
  using Reals = RealBatch<double, 0, 1, 2, 3>;

  MODULI_INLINE static Reals reduced(const Reals& x) {
    return Reals::fma(detail::nearest_to_product(x, Reals(1.0 / Recurrence::modulus)),
                      -double{Recurrence::modulus}, x);
  }

  MODULI_INLINE static U32s even_lanes(U32s a, U32s b) {
    return [&]<int... I>(std::integer_sequence<int, I...>) MODULI_INLINED { return shuffled<2 * I...>(a, b); }
    (std::make_integer_sequence<int, word_lanes>{});
  }

  Reals x_[3];
};

template <class Constants>
class EngineLanes<detail::MrgEngine<Constants>> {
 public:
  MODULI_INLINE explicit EngineLanes(const auto* states)
      : x_(states, [](const auto& engine) MODULI_INLINED { return engine.x; }),
        y_(states, [](const auto& engine) MODULI_INLINED { return engine.y; }) {}

  MODULI_INLINE int draw(DrawRows& rows, Prefetcher& output) {
    for (int row = 0; row < rows_at_once; ++row, output.fetch(1)) {
      U32s x[2];
      U32s y[2];
      x_.next(x), y_.next(y);
      for (int i = 0; i < 2; ++i) rows[i][row] = detail::MrgEngine<Constants>::combined(x[i], y[i]);
    }
    return 0;
  }

 private:
  RecurrenceLanes<typename Constants::X> x_;
  RecurrenceLanes<typename Constants::Y> y_;
};

template <>
class EngineLanes<detail::Lfsr113Engine> {
 public:
  MODULI_INLINE explicit EngineLanes(const random::Lfsr113::State* states) {
    for (int i = 0; i < 8; ++i)
      z_[i / 4][i % 4] = gathered(states + i / 4 * word_lanes,
                                  [i](const auto& engine) MODULI_INLINED { return engine.z[i % 4]; });
  }

  MODULI_INLINE int draw(DrawRows& rows, Prefetcher& output) {
    for (int row = 0; row < rows_at_once; ++row, output.fetch(1)) {
      for (int i = 0; i < 2; ++i) rows[i][row] = detail::Lfsr113Engine::step(z_[i]);
    }
    return 0;
  }

 private:
  U32s z_[2][4];
};

/// Its lanes have one key, and are at the same place in their blocks.
template <>
class EngineLanes<detail::PhiloxEngine> {
 public:
  MODULI_INLINE explicit EngineLanes(const random::Philox4x32::State* states) : first_(states->engine) {
    for (int i = 0; i < 8; ++i)
      counter_[i / 4][i % 4] = gathered(states + i / 4 * word_lanes, [i](const auto& engine) MODULI_INLINED {
        return engine.counter[i % 4];
      });
  }

  MODULI_INLINE int draw(DrawRows& rows, Prefetcher& output) {
    for (int row = 0; row < rows_at_once + static_cast<int>(first_.index); row += 4) {
      if (row < rows_at_once) output.fetch(4);
      MODULI_UNROLL
      for (int i = 0; i < 2; ++i) {
        U32s block[4] = {counter_[i][0], counter_[i][1], counter_[i][2], counter_[i][3]};
        detail::PhiloxEngine::scramble<Lanes<std::uint32_t>>(block, first_.key);
        for (int k = 0; k < 4; ++k) rows[i][row + k] = block[3 - k];
        I32s carry = I32s{} - (row < rows_at_once ? 1 : 0);
        for (U32s& word : counter_[i]) word -= U32s(carry), carry &= word == 0;
      }
    }
    return static_cast<int>(first_.index);
  }

 private:
  detail::PhiloxEngine first_;
  U32s counter_[2][4];
};

}  // namespace moduli::MODULI_ISA
#endif
