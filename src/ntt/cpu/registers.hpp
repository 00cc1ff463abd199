// Moves values and twiddles between memory and the registers of a network.
#pragma once

#include <bit>
#include <type_traits>

#include "moduli/core/transform/network.hpp"
#include "moduli/core/transform/shoup.hpp"
#include "ntt/cpu/kernels.hpp"
#include "platform/lanes.hpp"

namespace moduli::MODULI_ISA {

using detail::Blocks;
using detail::Form;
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

/// Half of the registers hold values: 2^register_levels of them.
template <class A>
inline constexpr int register_levels = sizeof(typename A::Words) == 64 ? 4 : 3;

/// Calls body(i, address) for Count addresses `stride` apart, which it reaches through few scalar registers.
template <int Count, class T, class Body>
MODULI_INLINE void for_each_address(T* first, std::size_t stride, const Body& body) {
  MODULI_UNROLL
  for (int i = 0; i < Count; ++i) {
    if (i > 0 && i % 4 == 0) {
      first = __builtin_constant_p(stride) ? first + 4 * stride : opaque(first + 4 * stride);
    }
    body(i, first + i % 4 * stride);
  }
}

template <int Count, class Words, class T>
MODULI_INLINE void load_all(Words* values, const T* from, std::size_t stride) {
  for_each_address<Count>(from, stride,
                          [&](int i, const T* at) MODULI_INLINED { values[i] = load<Words>(at); });
}

template <int Count, class Words, class T>
MODULI_INLINE void store_all(T* to, std::size_t stride, const Words* values) {
  for_each_address<Count>(to, stride, [&](int i, T* at) MODULI_INLINED { store(at, values[i]); });
}

/// Into the second cache. The words need not exist.
template <int Count, class T>
MODULI_INLINE void prefetch(const T* words) {
  MODULI_UNROLL
  for (std::size_t i = 0; i < Count; i += 64 / sizeof(T)) __builtin_prefetch(words + i, 1, 2);
}

/// Where to find words below 2p for Count runs of Width vectors: nearly always at their source, so one test
/// serves them all, and else reduced, at their place.
template <int Count, int Width, class A, class T>
MODULI_INLINE const T* guarded(const A& arithmetic, T* place, const T* source, std::size_t stride) {
  using Words = typename A::Words;
  constexpr int lanes = A::Lanes::count;
  Words bits{};
  for_each_address<Count>(source, stride, [&](int /*i*/, const T* at) MODULI_INLINED {
    MODULI_UNROLL
    for (int j = 0; j < Width; ++j) bits |= load<Words>(at + j * lanes);
  });
  if (__builtin_expect(A::Lanes::any_common_bit(bits, arithmetic.excess), false)) {
#pragma GCC unroll 1
    for (unsigned i = 0; i < Count * Width; ++i) {
      const std::size_t at = i / Width * stride + i % Width * lanes;
      store(place + at, arithmetic.reduce(load<Words>(source + at)));
    }
    source = place;
  }
  return opaque(source);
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

  [[nodiscard]] MODULI_INLINE auto row(int level) const {
    return decltype(heap){opaque(heap.factors + (root << level)), opaque(heap.quotients + (root << level))};
  }

  MODULI_INLINE auto operator()(int level, int block) const {
    return splat_twiddle<L>(row(level).factors, row(level).quotients, block);
  }
};

}  // namespace moduli::MODULI_ISA
