// A round: four levels of the transform on 16 values in one thread's registers.
//
// Round r works on bits 4r to 4r + 3 of a value's index. Forward goes from the top round down, and inverse
// back up. Only the top round can be short: it skips its first levels, whose bits then tell apart values that
// never meet. A round's node is the rest of the index, above those bits, and selects 15 twiddles.
#pragma once

#include <cstdint>

#include "moduli/core/transform/network.hpp"
#include "platform/launch.cuh"

namespace moduli::detail::cuda {

inline constexpr int round_levels = 4;
inline constexpr int radix = 1 << round_levels;
inline constexpr int max_rounds = 8;
inline constexpr int warp_threads = 32;

template <class T>
using Values = T[radix];

/// The most that one instruction moves, or one item if that is more.
template <class Item>
struct alignas(16) Pack {
  static constexpr int size = sizeof(Item) < 16 ? 16 / sizeof(Item) : 1;
  Item items[size];
};

/// The low `bits` bits, from 0 to 32 of them, in reverse order.
__device__ inline unsigned reversed_bits(unsigned x, int bits) {
  return static_cast<unsigned>((std::uint64_t{__brev(x)} << bits) >> 32);
}

/// start + offset(k), for an offset that is a sum over the bits of k. Written so, all 16 take 15 additions.
template <class Start, class Offset>
__device__ __forceinline__ Start add_by_bits(Start start, int k, const Offset& offset) {
  MODULI_UNROLL
  for (int bit = radix / 2; bit > 0; bit /= 2) {
    if ((k & bit) != 0) start += offset(bit);
  }
  return start;
}

/// Hides where a pointer came from, or the compiler would work it out again for each offset from it.
template <class T>
__device__ __forceinline__ T* opaque(T* pointer) {
#if MODULI_IN_KERNEL
  asm("" : "+l"(pointer));
  __builtin_assume(__isGlobal(pointer));
#endif
  return pointer;
}

/// 16 twiddles for each node. Those of level l and block b are in slot 2^l + b.
/// Where each thread has a node of its own, a warp's nodes are interleaved, so that it reads whole lines.
template <class T, int Interleaved = 1>
struct NodeTable {
  using Packed = Pack<Twiddle<T>>;
  static constexpr int node_packs = radix / Packed::size;
  Packed* packs;

  [[nodiscard]] __device__ Packed* first_pack(unsigned node) const {
    const unsigned lane = node % Interleaved;
    return packs + ((node - lane) * node_packs + lane);
  }

  [[nodiscard]] __device__ Twiddle<T>& at(unsigned node, int slot) const {
    return first_pack(node)[slot / Packed::size * Interleaved].items[slot % Packed::size];
  }

  /// A function from a slot to its twiddle.
  [[nodiscard]] __device__ __forceinline__ auto reader(unsigned node) const {
    const Packed* first = opaque(first_pack(node));
    return [first](int slot) {
      const auto* from = reinterpret_cast<const uint4*>(first + slot / Packed::size * Interleaved);
      uint4 words[sizeof(Packed) / sizeof(uint4)];
      MODULI_UNROLL
      for (uint4& word : words) word = __ldg(from++);
      Packed loaded;
      memcpy(&loaded, words, sizeof loaded);
      return loaded.items[slot % Packed::size];
    };
  }
};

/// The last `levels` levels of a round, or all four if there are more.
template <class A, class T, class Table>
__device__ __forceinline__ void forward_round(const A& arithmetic, Values<T>& x, Table table, unsigned node,
                                              int levels) {
  const auto read = table.reader(node);
  const auto twiddle = [&](int level, int block) { return read((1 << level) + block); };
  if (levels > 3) forward_level<round_levels, 0>(arithmetic, x, twiddle);
  if (levels > 2) forward_level<round_levels, 1>(arithmetic, x, twiddle);
  if (levels > 1) forward_level<round_levels, 2>(arithmetic, x, twiddle);
  if (levels > 0) forward_level<round_levels, 3>(arithmetic, x, twiddle);
}

template <class A, class T, class Table>
__device__ __forceinline__ void inverse_round(const A& arithmetic, Values<T>& x, Table table, unsigned node,
                                              int levels) {
  const auto read = table.reader(node);
  const auto twiddle = [&](int level, int block) { return read((1 << level) + block); };
  if (levels > 0) inverse_level<round_levels, 3>(arithmetic, x, twiddle);
  if (levels > 1) inverse_level<round_levels, 2>(arithmetic, x, twiddle);
  if (levels > 2) inverse_level<round_levels, 1>(arithmetic, x, twiddle);
  if (levels > 3) inverse_level<round_levels, 0>(arithmetic, x, twiddle);
}

/// An arithmetic, with what turns a caller's words into its values and back.
template <class A>
struct Field {
  using T = typename A::Lane;
  A arithmetic;
  T high_bits;       ///< Those above the prime's. A word with none of them is below 2p.
  Twiddle<T> scale;  ///< Ends the inverse.

  /// Callers' words are nearly always reduced, and then this costs next to nothing.
  __device__ __forceinline__ void reduce(Values<T>& x) const {
    T all = 0;
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) all |= x[k];
    if ((all & high_bits) == 0) return;
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) x[k] = arithmetic.reduce(x[k]);
  }

  __device__ __forceinline__ void begin_forward(Values<T>& x) const {
    reduce(x);
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) x[k] = arithmetic.enter(x[k]);
  }

  __device__ __forceinline__ void end_forward(Values<T>& x) const {
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) x[k] = arithmetic.leave(x[k]);
  }

  __device__ __forceinline__ void begin_inverse(Values<T>& x) const {
    reduce(x);
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) x[k] = arithmetic.enter_inverse(x[k]);
  }

  __device__ __forceinline__ void end_inverse(Values<T>& x) const {
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) x[k] = arithmetic.leave_product(arithmetic.mul(x[k], scale));
  }
};

/// Asks for a line that a later block will read, so that it waits for the L2 cache and not for memory.
__device__ __forceinline__ void prefetch([[maybe_unused]] const void* line) {
#if MODULI_IN_KERNEL
  asm volatile("prefetch.global.L2 [%0];" ::"l"(line));
#endif
}

/// About one block for each multiprocessor. From much further, lines leave the cache again unread.
inline constexpr unsigned prefetch_tiles = 128;
inline constexpr int line_bytes = 128;

}  // namespace moduli::detail::cuda
