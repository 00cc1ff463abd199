// The last levels: a tile of 2^Levels vectors does those between its vectors, and then those inside them.
//
// A pair of vectors is one block. After k interleavings, its two vectors hold the two halves of each of the
// 2^k blocks that it has become, block i % 2^k in lane i. One more than there are levels restores the order.
#pragma once

#include <bit>

#include "ntt/cpu/registers.hpp"

namespace moduli::MODULI_ISA {

template <class A>
inline constexpr int lane_levels = std::countr_zero(unsigned{A::Lanes::count});

/// Calls body(x, y, index) for each pair of vectors.
template <class Words, int Count, class Body>
MODULI_INLINE void for_each_pair(Words (&values)[Count], const Body& body) {
  MODULI_UNROLL
  for (int i = 0; i < Count; i += 2) body(values[i], values[i + 1], i / 2);
}

template <int Levels, class A, class T>
[[gnu::flatten]] void forward_tiles(const A& shared, const Blocks<T>& given, int skipped, bool for_product) {
  using L = typename A::Lanes;
  const A arithmetic = shared;
  const Blocks<T> tiles = given;
  for (std::size_t tile = 0; tile < tiles.count; ++tile) {
    const std::size_t offset = tile * L::count << Levels;
    const Subtree<L> subtree{tiles.heap, tiles.node + (tile & tiles.mask)};
    typename A::Words values[1 << Levels];
    load_all(values, tiles.source + offset, L::count);
    if (tiles.whole_rows) {
      reduce_all(arithmetic, values, tiles.values + offset, L::count);
      unrolled<1 << Levels>([&](int i) { values[i] = arithmetic.enter(values[i]); });
    }
    unrolled<Levels>([&](auto level) {
      if (level >= skipped) detail::forward_level<Levels, level>(arithmetic, values, subtree);
    });
#if MODULI_HAS_VECTORS
    unrolled<lane_levels<A>>([&](auto inner) {
      constexpr int level = Levels + inner;
      constexpr int blocks = 2 << inner;
      for_each_pair(values, [](auto& x, auto& y, int) { interleave(x, y); });
      if (level < skipped) return;
      for_each_pair(values, [&](auto& x, auto& y, int pair) {
        const auto w = repeated_twiddles<A, blocks>(tiles.heap, (subtree.root << level) + pair * blocks);
        arithmetic.forward(x, y, w, {level, Levels + lane_levels<A>, 0});
      });
    });
#endif
    if (!for_product) {
      unrolled<1 << Levels>([&](int i) { values[i] = arithmetic.leave(values[i]); });
#if MODULI_HAS_VECTORS
      for_each_pair(values, [](auto& x, auto& y, int) { interleave(x, y); });
#endif
    }
    store_all(tiles.values + offset, L::count, values);
  }
}

template <int Levels, class A, class T>
[[gnu::flatten]] void inverse_tiles(const A& shared, const Blocks<T>& given, int skipped,
                                    const Scale<T>& scale) {
  using L = typename A::Lanes;
  using Words = typename A::Words;
  const A arithmetic = shared;
  const Blocks<T> tiles = given;
  for (std::size_t tile = 0; tile < tiles.count; ++tile) {
    const std::size_t offset = tile * L::count << Levels;
    const Subtree<L> subtree{tiles.heap, tiles.node + (tile & tiles.mask)};
    Words values[1 << Levels];
    load_all(values, tiles.values + offset, L::count);
    if (tiles.source != nullptr) {
      unrolled<1 << Levels>([&](int i) {
        values[i] = arithmetic.product(values[i], load<Words>(tiles.source + offset + i * L::count));
      });
    } else {
      reduce_all(arithmetic, values, tiles.values + offset, L::count);
      unrolled<1 << Levels>([&](int i) { values[i] = arithmetic.enter_inverse(values[i]); });
#if MODULI_HAS_VECTORS
      for_each_pair(values, [](auto& x, auto& y, int) { deinterleave(x, y); });
#endif
    }
#if MODULI_HAS_VECTORS
    unrolled<lane_levels<A>>([&](auto layer) {
      constexpr int level = Levels + lane_levels<A> - 1 - layer;
      constexpr int blocks = L::count >> layer;
      if (level >= skipped) {
        for_each_pair(values, [&](auto& x, auto& y, int pair) {
          const auto w = repeated_twiddles<A, blocks>(tiles.heap, (subtree.root << level) + pair * blocks);
          arithmetic.inverse(x, y, w, {layer, lane_levels<A>, layer});  // Lane 0 has only been summed.
        });
      }
      for_each_pair(values, [](auto& x, auto& y, int) { deinterleave(x, y); });
    });
#endif
    unrolled<Levels>([&](auto layer) {
      constexpr int level = Levels - 1 - layer;
      if (level >= skipped) detail::inverse_level<Levels, level>(arithmetic, values, subtree);
    });
    if (tiles.whole_rows) {
      const auto factor = splat_twiddle<L>(scale.factors, scale.quotients, 0);
      unrolled<1 << Levels>(
          [&](int i) { values[i] = arithmetic.leave_product(arithmetic.mul(values[i], factor)); });
    }
    store_all(tiles.values + offset, L::count, values);
  }
}

}  // namespace moduli::MODULI_ISA
