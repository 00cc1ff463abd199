// One direction's twiddles, computed on the GPU.
#pragma once

#include <algorithm>

#include "ntt/backend.hpp"
#include "ntt/cuda/row_pass.cuh"

namespace moduli::detail::cuda {

/// Fills slot index % 16 of node index / 16 in a round's table, or in the twist's.
template <class A, int Interleaved>
struct FillTable {
  using T = typename A::Lane;
  static constexpr int twist = -1;
  A arithmetic;
  T root;
  T shift;
  int levels;
  int round;
  NodeTable<T, Interleaved> table;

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

  __device__ void operator()(std::size_t index) const {
    const auto node = static_cast<unsigned>(index / radix);
    const int slot = index % radix;
    // Slot 0, and those of a short round's skipped levels, are never used.
    const int level_in_round = bit_length<unsigned>(slot | 1) - 1;
    const int index_bit = (round + 1) * round_levels - 1 - level_in_round;
    const unsigned block = (node << level_in_round) + slot - (1U << level_in_round);
    const bool twists = round == twist;
    const unsigned reversed = twists ? reversed_bits(node, levels - tile_levels)
                                     : reversed_bits(block, max(levels - 1 - index_bit, 0));
    const T word = power(twists ? 1 : shift, reversed, twists ? slot : 1U << index_bit);
    table.at(node, slot) = arithmetic.prepare(word);
  }
};

template <class T>
class Tables {
 public:
  /// For the inverse, give the inverses of the root and the shift. The work is queued on the stream.
  template <class A>
  Tables(const A& arithmetic, T root, T shift, int levels, Device device, Stream stream) {
    const bool twisted = levels >= twist_levels;
    const auto nodes_of = [&](int round) {
      return std::size_t{1} << std::max(levels - (round + 1) * round_levels, 0);
    };
    const std::size_t innermost_nodes =
        twisted ? tile_threads : std::max<std::size_t>(nodes_of(0), warp_threads);
    const std::size_t twist_nodes = twisted ? nodes_of(2) : 0;
    const int rounds = (levels + round_levels - 1) / round_levels;
    std::size_t nodes = innermost_nodes + twist_nodes;
    for (int round = 1; round < rounds; ++round) nodes += nodes_of(round);
    memory_ = DeviceArray<Packed>(nodes * node_packs, device);

    Packed* next = memory_.data();
    const auto fill = [&]<int Interleaved>(NodeTable<T, Interleaved>& table, int round, std::size_t count) {
      table.packs = std::exchange(next, next + count * node_packs);
      for_each(count * radix, FillTable<A, Interleaved>{arithmetic, root, shift, levels, round, table},
               stream);
    };
    fill(innermost_, 0, innermost_nodes);
    for (int round = 1; round < rounds; ++round) fill(outer_[round], round, nodes_of(round));
    if (twisted) fill(twist_, FillTable<A, 1>::twist, twist_nodes);
  }

  [[nodiscard]] RowTwiddles<T> for_rows() const {
    return {innermost_, {outer_[1], outer_[2], outer_[3]}, twist_};
  }
  /// From round 1. Null past the top round.
  [[nodiscard]] NodeTable<T> of_round(int round) const { return outer_[round]; }

 private:
  /// From here on, a whole table for round 0 would crowd the values out of the cache.
  static constexpr int twist_levels = 20;
  using Packed = typename NodeTable<T>::Packed;
  static constexpr int node_packs = NodeTable<T>::node_packs;

  DeviceArray<Packed> memory_;
  NodeTable<T, warp_threads> innermost_{};
  NodeTable<T> outer_[max_rounds + 1] = {};
  NodeTable<T> twist_{};
};

}  // namespace moduli::detail::cuda
