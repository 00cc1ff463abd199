// A pass of up to two rounds on values that lie far apart.
//
// A block takes a tile of 256 lines of 128 bytes. The low bits of a line's number are the bits of the index
// that the pass works on; if it has fewer than 8 levels, the rest select lines that lie side by side.
#pragma once

#include "ntt/cuda/rounds.cuh"

namespace moduli::detail::cuda {

inline constexpr int max_column_levels = 2 * round_levels;

template <class A>
struct ColumnPass {
  using T = typename A::Lane;
  static constexpr int line_bits = sizeof(T) == 4 ? 5 : sizeof(T) == 8 ? 4 : 3;
  static constexpr int line_size = 1 << line_bits;
  static constexpr int threads = radix * line_size;
  static constexpr int tile_bits = max_column_levels + line_bits;
  static constexpr int resident_blocks = sizeof(T) == 8 ? 3 : 2;  ///< More would spill registers.

  Field<A> field;
  const T* in;
  T* out;
  NodeTable<T> lower_twiddles;
  NodeTable<T> upper_twiddles;
  unsigned index_mask;  ///< n - 1
  int low_bit;          ///< With levels, at least tile_bits.
  int levels;
  bool outermost;  ///< Its far side is the caller's words.
  bool backwards;  ///< Takes the last tile first.

  [[nodiscard]] __device__ std::size_t start_of(unsigned block) const {
    const unsigned tile = backwards ? gridDim.x - 1 - block : block;
    const int across_bits = low_bit + levels - tile_bits;
    return (std::size_t{tile >> across_bits} << (low_bit + levels)) +
           ((tile & ((1U << across_bits) - 1)) << (tile_bits - levels));
  }

  [[nodiscard]] __device__ unsigned offset_of(unsigned line) const {
    return ((line & ((1U << levels) - 1)) << low_bit) + (line >> levels << line_bits);
  }

  template <class Pointer>
  [[nodiscard]] __device__ __forceinline__ Pointer address(Pointer first, int k, int spacing) const {
    return add_by_bits(first, k, [&](int bit) { return offset_of(bit * spacing); });
  }
};

template <class A, bool Inverse>
__global__ void __launch_bounds__(ColumnPass<A>::threads, ColumnPass<A>::resident_blocks)
    column_kernel(const __grid_constant__ ColumnPass<A> pass) {
  using Pass = ColumnPass<A>;
  using T = typename Pass::T;
  __shared__ T lines[radix][radix][Pass::line_size];
  const unsigned column = threadIdx.x % Pass::line_size;
  const unsigned group = threadIdx.x / Pass::line_size;

  const std::size_t start = pass.start_of(blockIdx.x) + column;
  const std::size_t lower_start = start + pass.offset_of(group * radix);
  const std::size_t upper_start = start + pass.offset_of(group);
  const unsigned lower_node = (lower_start & pass.index_mask) >> (pass.low_bit + round_levels);
  const unsigned upper_node = lower_node >> round_levels;
  const int upper_levels = pass.levels - round_levels;

  Values<T> x;
  const auto load = [&](std::size_t first, int spacing) {
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) x[k] = *pass.address(pass.in + first, k, spacing);
    if (blockIdx.x + prefetch_tiles < gridDim.x && threadIdx.x < radix * radix) {
      prefetch(pass.in + pass.start_of(blockIdx.x + prefetch_tiles) + pass.offset_of(threadIdx.x));
    }
  };
  const auto store = [&](std::size_t first, int spacing) {
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) *pass.address(pass.out + first, k, spacing) = x[k];
  };
  const auto transpose = [&] {
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) lines[k][group][column] = x[k];
    __syncthreads();
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) x[k] = lines[group][k][column];
  };

  const A& arithmetic = pass.field.arithmetic;
  const bool two_rounds = upper_levels > 0;
  await_inputs();
  if constexpr (Inverse) {
    load(lower_start, 1);
    inverse_round(arithmetic, x, pass.lower_twiddles, lower_node, pass.levels);
    if (two_rounds) {
      transpose();
      inverse_round(arithmetic, x, pass.upper_twiddles, upper_node, upper_levels);
    }
    if (pass.outermost) pass.field.end_inverse(x);
    store(two_rounds ? upper_start : lower_start, two_rounds ? radix : 1);
  } else {
    load(two_rounds ? upper_start : lower_start, two_rounds ? radix : 1);
    if (pass.outermost) pass.field.begin_forward(x);
    if (two_rounds) {
      forward_round(arithmetic, x, pass.upper_twiddles, upper_node, upper_levels);
      transpose();
    }
    forward_round(arithmetic, x, pass.lower_twiddles, lower_node, pass.levels);
    store(lower_start, 1);
  }
}

}  // namespace moduli::detail::cuda
