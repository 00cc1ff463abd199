// One direction's twiddles, computed on the GPU.
#pragma once

#include <algorithm>

#include "ntt/cuda/tile.cuh"

namespace moduli::detail::cuda {

/// Fills slot index % 16 of node index / 16 in a round's table, or in that of its twists.
template <class A>
struct FillTable {
  using T = typename A::Lane;
  A arithmetic;
  T root;
  T shift;
  int levels;
  int round;
  bool twists;
  NodeTable<A> table;

  [[nodiscard]] __device__ T mul(T a, T b) const {
    return mul_canonical(arithmetic, a, arithmetic.prepare(b));
  }

  /// (factor * root^inner)^outer
  [[nodiscard]] __device__ T power(T factor, unsigned inner, unsigned outer) const {
    const auto times_power = [&](T result, T base, unsigned exponent) {
      for (; exponent != 0; exponent /= 2, base = mul(base, base)) {
        if (exponent % 2 != 0) result = mul(result, base);
      }
      return result;
    };
    return times_power(1, times_power(factor, root, inner), outer);
  }

  [[nodiscard]] __device__ T word_at(unsigned node, unsigned slot) const {
    const int low_bit = round * round_levels;
    if (twists) return power(1, reversed_bits(node, levels - tile_levels), slot << low_bit);
    if constexpr (HasOwnRounds<A>) {
      const unsigned exponent = (slot << low_bit) & ((1U << levels) - 1);
      return power(shift, reversed_bits(node, max(levels - low_bit - round_levels, 0)), exponent);
    } else {
      // Slot 0, and those of a short round's skipped levels, are never used.
      const int level_in_round = bit_length(slot | 1) - 1;
      const int index_bit = low_bit + round_levels - 1 - level_in_round;
      const unsigned block = (node << level_in_round) + slot - (1U << level_in_round);
      return power(shift, reversed_bits(block, max(levels - 1 - index_bit, 0)), 1U << index_bit);
    }
  }

  __device__ void operator()(std::size_t index) const {
    const auto node = static_cast<unsigned>(index / radix);
    table.at(node, index % radix) = arithmetic.prepare(word_at(node, index % radix));
  }
};

template <class A>
class Tables {
 public:
  using T = typename A::Lane;

  /// For the inverse, give the inverses of the root and the shift. The work is queued on the stream.
  Tables(const A& arithmetic, T root, T shift, int levels, Device device, Stream stream) {
    layout_.twisted = levels >= twist_levels;
    const int rounds = (levels + round_levels - 1) / round_levels;
    const auto nodes_of = [&](int round) {
      const int table_levels = layout_.twisted && round < 2 ? tile_levels : levels;
      return 1U << std::max(table_levels - (round + 1) * round_levels, 0);
    };
    unsigned packs = 0;
    const auto place = [&](unsigned nodes) {
      return std::exchange(packs, packs + nodes * NodeTable<A>::node_packs);
    };
    for (int round = 0; round < rounds; ++round) {
      // The innermost table is whole warps.
      layout_.rounds[round] =
          place(round == 0 ? std::max<unsigned>(nodes_of(0), warp_threads) : nodes_of(round));
      layout_.node_masks[round] = nodes_of(round) - 1;
    }
    for (int round = 0; layout_.twisted && round < 2; ++round) layout_.twists[round] = place(nodes_of(2));
    memory_ = DeviceArray<typename NodeTable<A>::Packed>(packs, device);

    const Twiddles<A> all{data(), layout_};
    for (int round = 0; round < rounds; ++round) {
      for_each(nodes_of(round) * radix,
               FillTable<A>{arithmetic, root, shift, levels, round, false, all.of_round(round)}, stream);
      if (!all.is_twisted(round)) continue;
      for_each(nodes_of(2) * radix,
               FillTable<A>{arithmetic, root, shift, levels, round, true, all.twists(round)}, stream);
    }
  }

  [[nodiscard]] const void* data() const { return memory_.data(); }
  [[nodiscard]] const TableLayout& layout() const { return layout_; }

 private:
  /// From here on, whole tables for the first rounds would crowd the values out of the cache.
  static constexpr int twist_levels = 20;

  DeviceArray<typename NodeTable<A>::Packed> memory_;
  TableLayout layout_{};
};

}  // namespace moduli::detail::cuda
