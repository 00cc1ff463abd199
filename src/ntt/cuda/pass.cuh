// What every pass over the values is told.
#pragma once

#include "ntt/cuda/rounds.cuh"

namespace moduli::detail::cuda {

/// Which tile a block takes. Going backwards, the blocks of a cluster keep their order.
struct TileOrder {
  unsigned flipped;
  unsigned first;

  static TileOrder of(const Launch& launch, bool backwards) {
    return backwards ? TileOrder{0U - launch.cluster_blocks, static_cast<unsigned>(launch.blocks)}
                     : TileOrder{};
  }
  __device__ unsigned operator()(unsigned block) const { return (block ^ flipped) + first; }
};

/// A row of blocks works on one prime's rows.
template <class A>
struct PrimeShare {
  Field<A> field;
  const void* down;  ///< The forward direction's tables.
  const void* up;
  std::ptrdiff_t offset;
  std::ptrdiff_t factor_offset;
};

/// As many as fit a kernel's arguments.
inline constexpr int shares_a_launch = 32;

/// Primes that fill their words seldom come in numbers.
template <class A>
inline constexpr int max_shares = A::max_bits < width<typename A::Lane> ? shares_a_launch : 1;

/// With one share, the prime's constants are operands that take no registers.
template <class A, int Shares>
struct Pass {
  using T = typename A::Lane;

  const T* in;
  T* out;
  std::ptrdiff_t gap;  ///< Between rows, in both.
  int row_levels;      ///< Of a whole row.
  int levels;          ///< Of this pass.
  bool goes_down;
  bool goes_up;
  bool is_signed;  ///< Of the caller's words.
  bool lazy;
  bool twist_scales;  ///< The row pass's twist takes in the factor that would end the inverse.
  TileOrder order;
  TableLayout tables;

  // A row pass has these.
  std::size_t size;  ///< Of all a share's rows.
  const T* factors;  ///< For a product: canonical transformed words. Null for a square.
  std::ptrdiff_t factor_gap;
  bool natural;  ///< The transformed side is in natural order. Needs rows no longer than a tile.

  // A column pass has these. A column is the values that meet in it.
  int low_bit;
  std::size_t columns;
  Divisor stride;  ///< Words between those values.
  // The bytes that each bit of k adds to where a thread's value k is: in either round, and to transpose them.
  std::size_t lower_steps[round_levels];
  std::size_t upper_steps[round_levels];
  unsigned tile_steps[round_levels];

  // A spread pass does some of three phases: the upper down, the lower, and the upper up.
  int first_phase;
  int last_phase;

  PrimeShare<A> shares[Shares];

  [[nodiscard]] __device__ const PrimeShare<A>& share() const { return shares[Shares == 1 ? 0 : blockIdx.y]; }
  [[nodiscard]] __device__ Twiddles<A> down() const { return {share().down, tables}; }
  [[nodiscard]] __device__ Twiddles<A> up() const { return {share().up, tables}; }
  [[nodiscard]] MODULI_INLINE bool is_outermost() const { return low_bit + levels == row_levels; }
};

}  // namespace moduli::detail::cuda
