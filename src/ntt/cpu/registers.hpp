// Moves values and twiddles between memory and the registers of a network.
#pragma once

#include <type_traits>

#include "moduli/core/transform/network.hpp"
#include "moduli/core/transform/shoup.hpp"
#include "ntt/cpu/kernels.hpp"
#include "platform/lanes.hpp"

namespace moduli::MODULI_ISA {

using detail::Blocks;
using detail::Heap;
using detail::Scale;
using detail::Twiddle;

/// An arithmetic, and the bits that show a word to be too large for its `enter`.
template <class Arithmetic>
struct GuardedArithmetic : Arithmetic {
  explicit GuardedArithmetic(typename Arithmetic::Lane prime)
      : Arithmetic(prime),
        excess(Arithmetic::Lanes::splat(~decltype(prime){1} << (detail::bit_length(prime) - 1))) {}

  typename Arithmetic::Words excess;
};

template <class Words, int Count, class T>
MODULI_INLINE void load_all(Words (&values)[Count], const T* from, std::size_t stride) {
  MODULI_UNROLL
  for (int i = 0; i < Count; ++i) values[i] = load<Words>(from + i * stride);
}

template <class Words, int Count, class T>
MODULI_INLINE void store_all(T* to, std::size_t stride, const Words (&values)[Count]) {
  MODULI_UNROLL
  for (int i = 0; i < Count; ++i) store(to + i * stride, values[i]);
}

/// Brings loaded words below 2p. They nearly always are, so one test serves them all, and the rare reduction
/// is a short loop through their place in memory.
template <class A, class Words, int Count, class T>
MODULI_INLINE void reduce_all(const A& arithmetic, Words (&words)[Count], T* place, std::size_t stride) {
  Words bits = words[0];
  MODULI_UNROLL
  for (int i = 1; i < Count; ++i) bits |= words[i];
  if (!A::Lanes::any_common_bit(bits, arithmetic.excess)) [[likely]] {
    return;
  }
  store_all(place, stride, words);
#pragma GCC unroll 1
  for (T* word = place; word != place + Count * stride; word += stride) {
    store(word, arithmetic.reduce(load<Words>(word)));
  }
  load_all(words, place, stride);
}

template <class L, class T>
MODULI_INLINE Twiddle<typename L::Words> splat_twiddle(const T* factors, const T* quotients, std::size_t i) {
  return {L::splat(factors[i]), L::splat(quotients[i])};
}

/// The twiddles of the network whose root is a given node.
template <class L>
struct Subtree {
  Heap<typename L::Lane> heap;
  std::size_t root;

  MODULI_INLINE auto operator()(int level, int block) const {
    return splat_twiddle<L>(heap.factors + (root << level), heap.quotients + (root << level), block);
  }
};

#if MODULI_HAS_VECTORS
/// Lane i gets the twiddle of node `first + i % Period`.
template <class A, int Period, class T>
MODULI_INLINE auto repeated_twiddles(Heap<T> heap, std::size_t first) {
  using Words = typename A::Words;
  const auto read = [first](const T* words) {
    return load_repeated<Words, Period * sizeof(T)>(words + first);
  };
  if constexpr (sizeof(T) == 4 && A::max_bits < 32) {
    // Shoup's product wants the odd lanes moved down, and a second load is cheaper than a shuffle.
    return Twiddle<Words, SpreadFactor>{read(heap.factors), {read(heap.quotients), read(heap.quotients + 1)}};
  } else {
    return Twiddle<Words>{read(heap.factors), read(heap.quotients)};
  }
}
#endif

}  // namespace moduli::MODULI_ISA
