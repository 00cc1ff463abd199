// The innermost pass: rounds 0 to 2 on a tile of consecutive values, and round 3 on a cluster of tiles.
// It goes down, or up, or down and up again around a product of the transformed values.
#pragma once

#include "ntt/cuda/cluster.cuh"
#include "ntt/cuda/tile.cuh"

namespace moduli::detail::cuda {

inline constexpr int max_row_levels = tile_levels + round_levels;

template <class T>
struct RowTwiddles {
  NodeTable<T, warp_threads> innermost;
  NodeTable<T> outer[3];  ///< Rounds 1 to 3.
  /// If there is one, `innermost` holds only the first tile's nodes. Substituting u x for x turns any other
  /// tile's round 0 into that one's, and this table has each tile's u^k.
  NodeTable<T> twist;
};

template <class A>
struct RowPass {
  using T = typename A::Lane;
  Field<A> field;
  const T* in;
  T* out;
  std::size_t size;
  const T* factors;         ///< For a product: canonical transformed words. Null for a square.
  std::size_t factor_mask;  ///< Of an index into them.
  RowTwiddles<T> down;
  RowTwiddles<T> up;
  unsigned index_mask;  ///< n - 1
  int levels;
  bool goes_down;
  bool goes_up;
  bool outermost;  ///< It is the only pass.
  bool natural;    ///< The transformed side is in natural order. Needs rows no longer than a tile.
  bool backwards;  ///< Takes the last cluster first.
};

/// One thread's part in a row pass. Long: a row fills a tile or more, so rounds 0 to 2 are whole.
template <class A, bool Long>
class RowWorker {
 public:
  using T = typename A::Lane;

  __device__ explicit RowWorker(const RowPass<A>& pass) : pass_(pass) {}

  __device__ __forceinline__ void descend() {
    if (clustered()) {
      DownBox::open(tile_size * sizeof(T));
      across_cluster([&](auto layout) { load(layout, cluster_start()); });
    } else if (levels_from<2>() > 0) {
      load(RoundLayout<2>(), start());
    } else {
      load(RoundLayout<1>(), start());
    }
    prefetch_later_tile();
    if (pass_.outermost) pass_.field.begin_forward(x_);
    if (clustered()) {
      descend<3>();
      DownBox::await_all_open();
      across_cluster([&](auto layout) { Tile<T>::template send_down<DownBox>(layout, x_); });
      DownBox::await_delivery();
      Tile<T>::get(RoundLayout<2>(), x_);
    }
    if (levels_from<2>() > 0) {
      descend<2>();
      Tile<T>::exchange(RoundLayout<2>(), RoundLayout<1>(), x_);
    }
    descend<1>();
    Tile<T>::exchange(RoundLayout<1>(), RoundLayout<0>(), x_);
    twist(pass_.down);
    forward_round(arithmetic(), x_, pass_.down.innermost, innermost_node(pass_.down), levels_from<0>());
  }

  __device__ __forceinline__ void ascend() {
    inverse_round(arithmetic(), x_, pass_.up.innermost, innermost_node(pass_.up), levels_from<0>());
    twist(pass_.up);
    Tile<T>::exchange(RoundLayout<0>(), RoundLayout<1>(), x_);
    ascend<1>();
    if (levels_from<2>() > 0) {
      Tile<T>::exchange(RoundLayout<1>(), RoundLayout<2>(), x_);
      if (clustered()) {
        __syncthreads();
        UpBox::open(tile_size * sizeof(T));
      }
      ascend<2>();
    }
    if (clustered()) {
      UpBox::await_all_open();
      across_cluster([&](auto layout) { Tile<T>::template send_up<UpBox>(layout, x_); });
      UpBox::await_delivery();
      Tile<T>::get(RoundLayout<2>(), x_);
      ascend<3>();
    }
    if (pass_.outermost) pass_.field.end_inverse(x_);
    if (clustered()) {
      across_cluster([&](auto layout) { store(layout, cluster_start()); });
    } else if (levels_from<2>() > 0) {
      store(RoundLayout<2>(), start());
    } else {
      store(RoundLayout<1>(), start());
    }
  }

  __device__ __forceinline__ void load_transformed() {
    load(WholeLines(), start());
    prefetch_later_tile();
    pass_.field.begin_inverse(x_);
    Tile<T>::put(WholeLines(), x_);
    if (pass_.natural) {
      __syncthreads();
      Tile<T>::get(unscrambled(), x_);
      __syncthreads();
    } else {
      __syncwarp();
      Tile<T>::get(RoundLayout<0>(), x_);
    }
  }

  __device__ __forceinline__ void store_transformed() {
    pass_.field.end_forward(x_);
    if (pass_.natural) {
      __syncthreads();
      Tile<T>::put(unscrambled(), x_);
      __syncthreads();
      Tile<T>::get(WholeLines(), x_);
    } else {
      Tile<T>::exchange(RoundLayout<0>(), WholeLines(), x_);
    }
    store(WholeLines(), start());
  }

  /// The other factor comes through the tile, since the registers cannot hold both.
  __device__ __forceinline__ void multiply() {
    if (pass_.factors != nullptr) {
      __syncwarp();
      const WholeLines lines;
      const T* factors = pass_.factors + ((start() + lines.first()) & pass_.factor_mask);
      const unsigned step_mask = Long ? ~0U : static_cast<unsigned>(pass_.factor_mask);
      MODULI_UNROLL
      for (int k = 0; k < radix; ++k) {
        const T word = is_present(lines, k) ? factors[lines.step(k) & step_mask] : 0;
        Tile<T>::at(lines, k) = arithmetic().enter(word);
      }
      __syncwarp();
    } else {
      Tile<T>::put(RoundLayout<0>(), x_);
    }
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) x_[k] = arithmetic().product(x_[k], Tile<T>::at(RoundLayout<0>(), k));
  }

 private:
  using DownBox = Mailbox<0>;
  using UpBox = Mailbox<1>;

  [[nodiscard]] __device__ const A& arithmetic() const { return pass_.field.arithmetic; }
  [[nodiscard]] __device__ bool clustered() const {
    return Long && MODULI_HOPPER && pass_.levels > tile_levels;
  }
  [[nodiscard]] __device__ Unscrambled unscrambled() const { return {Long ? tile_levels : pass_.levels}; }

  /// The levels of this round and those above it. Any number from four up means a whole round.
  template <int Round>
  [[nodiscard]] __device__ int levels_from() const {
    return Long && Round < 3 ? round_levels : pass_.levels - Round * round_levels;
  }

  /// Going backwards, the blocks of a cluster keep their order.
  [[nodiscard]] __device__ std::size_t start_of(unsigned block) const {
    if (!Long || !pass_.backwards) return std::size_t{block} * tile_size;
    return std::size_t{(gridDim.x - 1 - block) ^ ((1U << (pass_.levels - tile_levels)) - 1)} * tile_size;
  }
  [[nodiscard]] __device__ std::size_t start() const { return start_of(blockIdx.x); }
  [[nodiscard]] __device__ std::size_t cluster_start() const {
    return start() >> pass_.levels << pass_.levels;
  }

  /// A thread has the same node in the layouts of all the rounds below.
  template <int Round>
  [[nodiscard]] __device__ unsigned node() const {
    const unsigned first = static_cast<unsigned>(start()) + (Round < 2 ? RoundLayout<0>().first() : 0);
    return (first & pass_.index_mask) >> (Round + 1) * round_levels;
  }

  [[nodiscard]] __device__ static bool has_twist(const RowTwiddles<T>& twiddles) {
    return Long && twiddles.twist.packs != nullptr;
  }

  [[nodiscard]] __device__ unsigned innermost_node(const RowTwiddles<T>& twiddles) const {
    return has_twist(twiddles) ? threadIdx.x : node<0>();
  }

  template <int Round>
  __device__ __forceinline__ void descend() {
    forward_round(arithmetic(), x_, pass_.down.outer[Round - 1], node<Round>(), levels_from<Round>());
  }

  template <int Round>
  __device__ __forceinline__ void ascend() {
    inverse_round(arithmetic(), x_, pass_.up.outer[Round - 1], node<Round>(), levels_from<Round>());
  }

  __device__ __forceinline__ void twist(const RowTwiddles<T>& twiddles) {
    if (!has_twist(twiddles)) return;
    const auto power = twiddles.twist.reader(node<2>());
    MODULI_UNROLL
    for (int k = 1; k < radix; ++k) x_[k] = arithmetic().mul(x_[k], power(k));
  }

  /// Whether value k lies inside the array, whose last tile may be short.
  template <class Layout>
  [[nodiscard]] __device__ bool is_present(Layout layout, int k) const {
    const auto count = static_cast<int>(min(pass_.size - start(), std::size_t{tile_size}));
    return Long || static_cast<int>(layout.step(k)) < count - static_cast<int>(layout.first());
  }

  template <class Layout>
  __device__ __forceinline__ void load(Layout layout, std::size_t origin) {
    const T* from = opaque(pass_.in + origin + layout.first());
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) x_[k] = is_present(layout, k) ? from[layout.step(k)] : 0;
  }

  template <class Layout>
  __device__ __forceinline__ void store(Layout layout, std::size_t origin) {
    T* to = pass_.out + origin + layout.first();
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) {
      if (is_present(layout, k)) to[layout.step(k)] = x_[k];
    }
  }

  __device__ __forceinline__ void prefetch_later_tile() const {
    const unsigned block = blockIdx.x + prefetch_tiles;
    const unsigned offset = threadIdx.x * (line_bytes / sizeof(T));
    if (block + 1 < gridDim.x && offset < tile_size) prefetch(pass_.in + start_of(block) + offset);
  }

  /// Calls work(layout) with the cluster's size as a constant, which makes every offset one too.
  template <int Levels = round_levels, class Work>
  __device__ __forceinline__ void across_cluster(const Work& work) {
    if constexpr (Levels > 1) {
      if (pass_.levels < tile_levels + Levels) return across_cluster<Levels - 1>(work);
    }
    work(AcrossCluster<Levels>());
    asm volatile("" ::"n"(Levels));  // Keeps the branches apart: merged, they would compute each address.
  }

  const RowPass<A>& pass_;
  Values<T> x_;
};

/// As many blocks as leave each thread the registers that it needs. Doubles need more than 64-bit integers.
template <class A>
inline constexpr int resident_row_blocks = A::max_bits <= 32   ? 5
                                           : A::max_bits <= 50 ? 3
                                           : A::max_bits <= 64 ? 4
                                                               : 1;

template <class A, bool Long>
__global__ void __launch_bounds__(tile_threads, resident_row_blocks<A>)
    row_kernel(const __grid_constant__ RowPass<A> pass) {
  RowWorker<A, Long> worker(pass);
  await_inputs();
  if (pass.goes_down) {
    worker.descend();
    if (!pass.goes_up) return worker.store_transformed();
    worker.multiply();
  } else {
    worker.load_transformed();
  }
  worker.ascend();
}

}  // namespace moduli::detail::cuda
