// A round: four levels of the transform on 16 values in one thread's registers.
//
// Round r works on bits 4r to 4r + 3 of a value's index. Forward goes from the top round down, and inverse
// back up. Only the top round can be short: it skips its first levels, whose bits then tell apart values that
// never meet. A round's node is the rest of the index, above those bits, and selects 15 twiddles.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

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
template <class A>
struct NodeTable {
  using Item = decltype(std::declval<A>().prepare({}));
  using Packed = Pack<Item>;
  static constexpr int node_packs = radix / Packed::size;
  Packed* packs;
  unsigned interleaved = 1;

  [[nodiscard]] __device__ Packed* first_pack(unsigned node) const {
    const unsigned lane = node & (interleaved - 1);
    return packs + ((node - lane) * node_packs + lane);
  }

  [[nodiscard]] __device__ Item& at(unsigned node, unsigned slot) const {
    return first_pack(node)[slot / Packed::size * interleaved].items[slot % Packed::size];
  }

  /// A function from a slot to its twiddle.
  [[nodiscard]] __device__ __forceinline__ auto reader(unsigned node) const {
    const Packed* first = opaque(first_pack(node));
    return [first, step = interleaved](int slot) {
      const auto* from = reinterpret_cast<const uint4*>(first + slot / Packed::size * step);
      uint4 words[sizeof(Packed) / sizeof(uint4)];
      MODULI_UNROLL
      for (uint4& word : words) word = __ldg(from++);
      Packed loaded;
      memcpy(&loaded, words, sizeof loaded);
      return loaded.items[slot % Packed::size];
    };
  }
};

/// An arithmetic may do whole rounds itself. Slot k of a node then holds the factor of value k.
template <class A>
concept HasOwnRounds = requires {
  A::root_bits;
};

/// Where each table starts, in packs.
struct TableLayout {
  unsigned rounds[max_rounds];
  unsigned node_masks[max_rounds];
  /// If there are twists, rounds 0 and 1 have only the first tile's nodes. Substituting u x for x turns any
  /// other tile's into those. For each tile, the first table has u^k, and the second u^(16 k).
  unsigned twists[2];
  bool twisted;
};

/// One direction's tables.
template <class A>
struct Twiddles {
  const void* first;
  const TableLayout& layout;

  [[nodiscard]] MODULI_INLINE NodeTable<A> at(unsigned pack, unsigned interleaved) const {
    return {static_cast<typename NodeTable<A>::Packed*>(const_cast<void*>(first)) + pack, interleaved};
  }
  [[nodiscard]] MODULI_INLINE NodeTable<A> of_round(int number) const {
    return at(layout.rounds[number], number == 0 ? warp_threads : 1);
  }
  [[nodiscard]] MODULI_INLINE NodeTable<A> twists(int number) const { return at(layout.twists[number], 1); }
  [[nodiscard]] MODULI_INLINE bool is_twisted(int number) const { return number < 2 && layout.twisted; }

  /// The last `levels` levels of a round, or all four if there are more.
  template <bool Inverse>
  __device__ __forceinline__ void round(const A& arithmetic, Values<typename A::Lane>& x, int number,
                                        unsigned node, int levels) const {
    const auto read = of_round(number).reader(node & layout.node_masks[number]);
    const auto twiddle = [&](int level, int block) { return read((1 << level) + block); };
    if constexpr (HasOwnRounds<A>) {
      if (levels > 0) Inverse ? A::inverse_round(x, read, levels) : A::forward_round(x, read, levels);
    } else if constexpr (Inverse) {
      if (levels > 0) inverse_level<round_levels, 3>(arithmetic, x, twiddle);
      if (levels > 1) inverse_level<round_levels, 2>(arithmetic, x, twiddle);
      if (levels > 2) inverse_level<round_levels, 1>(arithmetic, x, twiddle);
      if (levels > 3) inverse_level<round_levels, 0>(arithmetic, x, twiddle);
    } else {
      if (levels > 3) forward_level<round_levels, 0>(arithmetic, x, twiddle);
      if (levels > 2) forward_level<round_levels, 1>(arithmetic, x, twiddle);
      if (levels > 1) forward_level<round_levels, 2>(arithmetic, x, twiddle);
      if (levels > 0) forward_level<round_levels, 3>(arithmetic, x, twiddle);
    }
  }
};

/// An arithmetic, with what turns a caller's words into its values and back.
template <class A>
struct Field {
  using T = typename A::Lane;
  union {
    A arithmetic;
  };
  T high_bits;                        ///< Those above the prime's. A word with none of them is below 2p.
  T multiple;                         ///< Of the prime: the largest that a word holds.
  typename NodeTable<A>::Item scale;  ///< Ends the inverse.

  Field() {}  // For a pass's unused shares.
  Field(T prime, T factor)
      : arithmetic(prime),
        high_bits(~T{0} << (bit_length(prime) - 1) << 1),
        multiple(~T{0} / prime * prime),
        scale(arithmetic.prepare(factor)) {}

  /// Callers' words are nearly always reduced, and then this costs next to nothing.
  template <int Count>
  __device__ __forceinline__ void reduce(T (&x)[Count], bool is_signed) const {
    T all = 0;
    MODULI_UNROLL
    for (int k = 0; k < Count; ++k) all |= x[k];
    if ((all & high_bits) == 0) return;
    MODULI_UNROLL
    for (int k = 0; k < Count; ++k)
      x[k] = arithmetic.reduce(is_signed && x[k] >> (width<T> - 1) != 0 ? x[k] + multiple : x[k]);
  }

  template <int Count>
  __device__ __forceinline__ void begin_forward(T (&x)[Count], bool is_signed) const {
    reduce(x, is_signed);
    MODULI_UNROLL
    for (int k = 0; k < Count; ++k) x[k] = arithmetic.enter(x[k]);
  }

  template <int Count>
  __device__ __forceinline__ void leave(T (&x)[Count], [[maybe_unused]] bool lazy) const {
    if constexpr (CanLeaveLazily<A>) {
      if (lazy) {
        MODULI_UNROLL
        for (int k = 0; k < Count; ++k) x[k] = arithmetic.leave_lazily(x[k]);
        return;
      }
    }
    MODULI_UNROLL
    for (int k = 0; k < Count; ++k) x[k] = arithmetic.leave(x[k]);
  }

  template <int Count>
  __device__ __forceinline__ void begin_inverse(T (&x)[Count], bool is_signed) const {
    reduce(x, is_signed);
    MODULI_UNROLL
    for (int k = 0; k < Count; ++k) x[k] = arithmetic.enter_inverse(x[k]);
  }

  template <int Count>
  __device__ __forceinline__ void end_inverse(T (&x)[Count]) const {
    MODULI_UNROLL
    for (int k = 0; k < Count; ++k) x[k] = arithmetic.leave_product(arithmetic.mul(x[k], scale));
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
