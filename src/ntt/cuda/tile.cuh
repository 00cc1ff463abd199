// 4096 consecutive values in a block's shared memory, and the ways its 256 threads share them out.
#pragma once

#include "ntt/cuda/rounds.cuh"

namespace moduli::detail::cuda {

inline constexpr int tile_levels = 3 * round_levels;
inline constexpr int tile_size = 1 << tile_levels;
inline constexpr int tile_threads = tile_size / radix;

// A layout says that this thread's value k is number first() + step(k) of the tile. The two share no bit.

/// A thread's values differ in the four bits from LowBit up. Up to bit 5, a warp keeps the same 512 values.
template <int LowBit>
struct Strided {
  [[nodiscard]] __device__ unsigned first() const {
    return threadIdx.x % (1U << LowBit) + (threadIdx.x >> LowBit << (LowBit + round_levels));
  }
  [[nodiscard]] __device__ unsigned step(int k) const { return k << LowBit; }
};

template <int Round>
using RoundLayout = Strided<Round * round_levels>;
using WholeLines = Strided<5>;

/// Where the values of round 0 stand in natural order, in rows of 2^levels.
struct Unscrambled {
  int levels;

  [[nodiscard]] __device__ unsigned first() const { return step(threadIdx.x * radix); }
  [[nodiscard]] __device__ unsigned step(unsigned k) const {
    return (k >> levels << levels) + reversed_bits(k, levels);
  }
};

/// Round 3, over the 2^Levels tiles of a cluster, counted from the first. The low bits of k select the tile.
template <int Levels>
struct AcrossCluster {
  static constexpr unsigned tiles = 1 << Levels;

  [[nodiscard]] __device__ unsigned rank() const { return blockIdx.x % tiles; }
  [[nodiscard]] __device__ unsigned first() const { return rank() * (tile_size / tiles) + threadIdx.x; }
  [[nodiscard]] __device__ unsigned step(int k) const {
    return k % tiles * tile_size + k / tiles * tile_threads;
  }
};

/// Padding keeps each round's accesses on different banks. 128-bit words fill 64 KiB without it, and their
/// arithmetic hides the conflicts.
template <class T>
MODULI_INLINE constexpr unsigned padded(unsigned index) {
  if constexpr (sizeof(T) == 4) return index + index / 32 * 4 + index / 256 * 16;
  return sizeof(T) == 8 ? index + index / 16 * 2 : index;
}

template <class T>
inline constexpr std::size_t tile_bytes = padded<T>(tile_size) * sizeof(T);

template <class T>
class Tile {
 public:
  template <class Layout>
  [[nodiscard]] __device__ __forceinline__ static T& at(Layout layout, int k) {
    const auto step = [&](int bit) { return padded<T>(layout.step(bit)); };
    return *add_by_bits(words() + padded<T>(layout.first()), k, step);
  }

  template <class Layout>
  __device__ __forceinline__ static void put(Layout layout, const Values<T>& x) {
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) at(layout, k) = x[k];
  }

  template <class Layout>
  __device__ __forceinline__ static void get(Layout layout, Values<T>& x) {
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) x[k] = at(layout, k);
  }

  /// Each thread overwrites only what it last read, so one barrier is enough.
  template <int From, int To>
  __device__ __forceinline__ static void exchange(Strided<From> from, Strided<To> to, Values<T>& x) {
    put(from, x);
    if constexpr ((1 << From) <= warp_threads && (1 << To) <= warp_threads) {
      __syncwarp();
    } else {
      __syncthreads();
    }
    get(to, x);
  }

  /// The others' mailboxes must be open. Each thread then finds its values of round 2 in its own tile.
  template <class Box, int Levels>
  __device__ __forceinline__ static void send_down(AcrossCluster<Levels> from, const Values<T>& x) {
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) {
      Box::send(from.step(k) / tile_size, words() + padded<T>(from.first()),
                padded<T>(from.step(k) % tile_size), x[k]);
    }
  }

  /// The reverse: each thread then finds its values of round 3 where those of round 2 were.
  template <class Box, int Levels>
  __device__ __forceinline__ static void send_up(AcrossCluster<Levels> to, const Values<T>& x) {
    constexpr int share = radix >> Levels;
    T* const first = words() + padded<T>(to.rank() * tile_threads + threadIdx.x);
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) {
      Box::send(k / share, first, padded<T>((k % share << Levels) * tile_threads), x[k]);
    }
  }

 private:
  __device__ static T* words() {
    extern __shared__ uint4 tile_memory[];
    return reinterpret_cast<T*>(tile_memory);
  }
};

}  // namespace moduli::detail::cuda
