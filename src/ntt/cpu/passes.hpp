// The levels whose butterflies join whole vectors.
#pragma once

#include "ntt/cpu/registers.hpp"

namespace moduli::MODULI_ISA {

/// Calls network(offset, twiddles) for each column of vectors, with the block's twiddles kept in registers.
template <class L, int Levels, class T, class Network>
MODULI_INLINE void for_each_column(const Blocks<T>& blocks, std::size_t stride, std::size_t columns,
                                   const Network& network) {
  for (std::size_t block = 0; block < blocks.count; ++block) {
    const Subtree<L> subtree{blocks.heap, blocks.node + (block & blocks.mask)};
    Twiddle<typename L::Words> held[1 << Levels];
    unrolled<(1 << Levels) - 1>([&](int i) {
      const int level = detail::bit_length(i + 1U) - 1;
      held[i + 1] = subtree(level, i + 1 - (1 << level));
    });
    const std::size_t first = block * stride << Levels;
    for (std::size_t offset = first; offset < first + columns; offset += L::count) {
      network(offset, [&](int level, int index) { return held[(1 << level) + index]; });
    }
  }
}

// The arguments are copies, which no store can change, so that they stay in registers.
template <int Levels, class A, class T>
[[gnu::flatten]] void forward_pass(const A& shared, const Blocks<T>& given, std::size_t stride,
                                   std::size_t columns) {
  const A arithmetic = shared;
  const Blocks<T> blocks = given;
  for_each_column<typename A::Lanes, Levels>(blocks, stride, columns, [&](std::size_t offset, auto twiddles) {
    typename A::Words values[1 << Levels];
    load_all(values, blocks.source + offset, stride);
    if (blocks.whole_rows) {
      reduce_all(arithmetic, values, blocks.values + offset, stride);
      unrolled<1 << Levels>([&](int i) { values[i] = arithmetic.enter(values[i]); });
    }
    detail::forward_network<Levels>(arithmetic, values, twiddles);
    store_all(blocks.values + offset, stride, values);
  });
}

template <int Levels, class A, class T>
[[gnu::flatten]] void inverse_pass(const A& shared, const Blocks<T>& given, std::size_t stride,
                                   std::size_t columns, const Scale<T>& scale) {
  using L = typename A::Lanes;
  const A arithmetic = shared;
  const Blocks<T> blocks = given;
  const auto run = [&](auto last_level) {
    for_each_column<L, Levels>(blocks, stride, columns, [&](std::size_t offset, auto twiddles) {
      typename A::Words values[1 << Levels];
      load_all(values, blocks.values + offset, stride);
      detail::inverse_network<Levels, 1>(arithmetic, values, twiddles);
      last_level(values, twiddles);
      store_all(blocks.values + offset, stride, values);
    });
  };
  if (blocks.whole_rows) {
    const auto plain = splat_twiddle<L>(scale.factors, scale.quotients, 0);
    const auto twiddled = splat_twiddle<L>(scale.factors, scale.quotients, 1);
    run([&](auto* values, auto) { detail::finish_inverse<Levels>(arithmetic, values, plain, twiddled); });
  } else {
    run([&](auto* values, auto twiddles) { detail::inverse_level<Levels, 0>(arithmetic, values, twiddles); });
  }
}

}  // namespace moduli::MODULI_ISA
