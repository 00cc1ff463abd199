// The innermost pass: rounds 0 to 2 on a tile of consecutive values, and round 3 on a cluster of tiles.
// It goes down, or up, or down and up again around a product of the transformed values.
#pragma once

#include "ntt/cuda/cluster.cuh"
#include "ntt/cuda/pass.cuh"
#include "ntt/cuda/tile.cuh"

namespace moduli::detail::cuda {

inline constexpr int max_row_levels = tile_levels + round_levels;

/// One thread's part in a row pass. Long: a row fills a tile or more, so rounds 0 to 2 are whole.
template <class A, int Shares, bool Long>
class RowWorker {
 public:
  using T = typename A::Lane;

  __device__ explicit RowWorker(const Pass<A, Shares>& pass) : pass_(pass) {}

  __device__ __forceinline__ void descend() {
    if (clustered()) {
      DownBox::open(tile_size * sizeof(T));
      across_cluster([&](auto layout) { load(layout, cluster_tile()); });
    } else if (levels_from<2>() > 0) {
      load(RoundLayout<2>(), tile());
    } else {
      load(RoundLayout<1>(), tile());
    }
    prefetch_later_tile();
    if (pass_.is_outermost()) field().begin_forward(x_, pass_.is_signed);
    if (clustered()) {
      descend<3>();
      DownBox::await_all_open();
      across_cluster([&](auto layout) { Tile<T>::template send_down<DownBox>(layout, x_); });
      DownBox::await_delivery();
      Tile<T>::get(RoundLayout<2>(), x_);
    }
    if (levels_from<2>() > 0) {
      descend<2>();
      Tile<T>::put(RoundLayout<2>(), x_);
      twist(pass_.down(), false);
      __syncthreads();
      Tile<T>::get(RoundLayout<1>(), x_);
    }
    descend<1>();
    Tile<T>::exchange(RoundLayout<1>(), RoundLayout<0>(), x_);
    descend<0>();
  }

  __device__ __forceinline__ void ascend() {
    ascend<0>();
    Tile<T>::exchange(RoundLayout<0>(), RoundLayout<1>(), x_);
    ascend<1>();
    if (levels_from<2>() > 0) {
      Tile<T>::put(RoundLayout<1>(), x_);
      __syncthreads();
      twist(pass_.up(), true);
      Tile<T>::get(RoundLayout<2>(), x_);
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
    if (pass_.is_outermost()) field().end_inverse(x_);
    if (clustered()) {
      across_cluster([&](auto layout) { store(layout, cluster_tile()); });
    } else if (levels_from<2>() > 0) {
      store(RoundLayout<2>(), tile());
    } else {
      store(RoundLayout<1>(), tile());
    }
  }

  __device__ __forceinline__ void load_transformed() {
    load(WholeLines(), tile());
    prefetch_later_tile();
    field().begin_inverse(x_, pass_.is_signed);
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
    field().leave(x_, pass_.lazy);
    if (pass_.natural) {
      __syncthreads();
      Tile<T>::put(unscrambled(), x_);
      __syncthreads();
      Tile<T>::get(WholeLines(), x_);
    } else {
      Tile<T>::exchange(RoundLayout<0>(), WholeLines(), x_);
    }
    store(WholeLines(), tile());
  }

  /// The other factor comes through the tile, since the registers cannot hold both.
  __device__ __forceinline__ void multiply() {
    if (pass_.factors != nullptr) {
      __syncwarp();
      const WholeLines lines;
      for_each_place(lines, pass_.factors + pass_.share().factor_offset, tile(), pass_.factor_gap,
                     [&](int k, const T* word) {
                       Tile<T>::at(lines, k) = arithmetic().enter(is_present(lines, k) ? *word : 0);
                     });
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

  [[nodiscard]] __device__ const Field<A>& field() const { return pass_.share().field; }
  [[nodiscard]] __device__ const A& arithmetic() const { return field().arithmetic; }
  [[nodiscard]] __device__ bool clustered() const {
    return Long && MODULI_HOPPER && pass_.levels > tile_levels;
  }
  [[nodiscard]] __device__ Unscrambled unscrambled() const { return {Long ? tile_levels : pass_.levels}; }

  /// The levels of this round and those above it. Any number from four up means a whole round.
  template <int Round>
  [[nodiscard]] __device__ int levels_from() const {
    return Long && Round < 3 ? round_levels : pass_.levels - Round * round_levels;
  }

  [[nodiscard]] __device__ unsigned tile() const { return pass_.order(blockIdx.x); }
  [[nodiscard]] __device__ unsigned cluster_tile() const {
    return tile() & ~0U << (pass_.levels - tile_levels);
  }

  /// A thread has the same node in the layouts of all the rounds below. The bits of its row are above it.
  template <int Round>
  [[nodiscard]] __device__ unsigned node() const {
    return (tile() * tile_threads + (Round < 2 ? threadIdx.x : 0)) >> Round * round_levels;
  }

  template <int Round>
  __device__ __forceinline__ void descend() {
    pass_.down().template round<false>(arithmetic(), x_, Round, node<Round>(), levels_from<Round>());
  }

  template <int Round>
  __device__ __forceinline__ void ascend() {
    pass_.up().template round<true>(arithmetic(), x_, Round, node<Round>(), levels_from<Round>());
  }

  /// In the layout of round 2, all a thread's values take the same power. They stay in the tile, since the
  /// registers have no room for it.
  __device__ __forceinline__ void twist(const Twiddles<A>& twiddles, bool scales) {
    if (!Long || !twiddles.layout.twisted) return;
    const unsigned number = node<2>() & twiddles.layout.node_masks[2];
    const T one = arithmetic().enter_inverse(1);
    const T low = arithmetic().mul(scales ? arithmetic().mul(one, field().scale) : one,
                                   twiddles.twists(0).at(number, threadIdx.x % radix));
    const T both = arithmetic().mul(low, twiddles.twists(1).at(number, threadIdx.x / radix));
    const auto power = arithmetic().prepare(arithmetic().leave_product(both));
    T* word = &Tile<T>::at(RoundLayout<2>(), 0);
    constexpr unsigned step = padded<T>(tile_threads);
#pragma unroll(sizeof(T) == 4 ? radix : 4)
    for (int k = 0; k < radix; ++k, word += step) *word = arithmetic().mul(*word, power);
  }

  /// Whether value k lies inside the array, whose last tile may be short.
  template <class Layout>
  [[nodiscard]] __device__ bool is_present(Layout layout, int k) const {
    const auto count =
        static_cast<int>(min(pass_.size - std::size_t{tile()} * tile_size, std::size_t{tile_size}));
    return Long || static_cast<int>(layout.step(k)) < count - static_cast<int>(layout.first());
  }

  /// Where an index lies, among rows with gaps.
  [[nodiscard]] __device__ std::ptrdiff_t place_of(std::size_t index, std::ptrdiff_t gap) const {
    return static_cast<std::ptrdiff_t>(index) + static_cast<std::ptrdiff_t>(index >> pass_.row_levels) * gap;
  }

  /// The same for a place in a tile, or in the cluster that starts with it.
  [[nodiscard]] __device__ std::ptrdiff_t place_of(unsigned number, unsigned inside,
                                                   std::ptrdiff_t gap) const {
    const std::size_t index = std::size_t{number} * tile_size + inside;
    return Long ? index + (number >> (pass_.row_levels - tile_levels)) * gap : place_of(index, gap);
  }

  /// Calls use(k, where value k is).
  template <class Layout, class Pointer, class Use>
  __device__ __forceinline__ void for_each_place(Layout layout, Pointer array, unsigned origin,
                                                 std::ptrdiff_t gap, const Use& use) const {
    const Pointer first = opaque(array + place_of(origin, layout.first(), gap));
    const auto offset = [&](int bit) { return place_of(layout.step(bit), gap); };
    if (Long || gap == 0) {
      MODULI_UNROLL
      for (int k = 0; k < radix; ++k) use(k, first + layout.step(k));
    } else {
      MODULI_UNROLL
      for (int k = 0; k < radix; ++k) use(k, opaque(add_by_bits(first, k, offset)));
    }
  }

  template <class Layout>
  __device__ __forceinline__ void load(Layout layout, unsigned origin) {
    for_each_place(layout, pass_.in + pass_.share().offset, origin, pass_.gap,
                   [&](int k, const T* word) { x_[k] = is_present(layout, k) ? *word : 0; });
  }

  template <class Layout>
  __device__ __forceinline__ void store(Layout layout, unsigned origin) {
    for_each_place(layout, pass_.out + pass_.share().offset, origin, pass_.gap, [&](int k, T* word) {
      if (is_present(layout, k)) *word = x_[k];
    });
  }

  __device__ __forceinline__ void prefetch_later_tile() const {
    const unsigned block = blockIdx.x + prefetch_tiles;
    const unsigned offset = threadIdx.x * (line_bytes / sizeof(T));
    if (block + 1 >= gridDim.x || offset >= tile_size) return;
    prefetch(pass_.in + pass_.share().offset + place_of(pass_.order(block), offset, pass_.gap));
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

  const Pass<A, Shares>& pass_;
  Values<T> x_;
};

/// As many blocks as leave each thread the registers that it needs. Doubles need more than 64-bit integers.
/// Several shares' constants take more.
template <class A, int Shares>
inline constexpr int resident_row_blocks = A::max_bits <= 32  ? (Shares == 1 ? 6 : 5)
                                           : A::max_bits > 64 ? 1
                                           : A::max_bits <= 50 || HasOwnRounds<A> || Shares > 1 ? 3
                                                                                                : 4;

template <class A, int Shares, bool Long>
__global__ void __launch_bounds__(tile_threads, resident_row_blocks<A, Shares>)
    row_kernel(const __grid_constant__ Pass<A, Shares> pass) {
  RowWorker<A, Shares, Long> worker(pass);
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
