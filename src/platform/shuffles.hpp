// Loads, stores and shuffles of vectors of any width, for PER_ISA sources.
#pragma once

#include <utility>

#include "moduli/core/config.hpp"
#include "platform/vectors.hpp"

/// After the parameters of a lambda whose captures must stay in registers.
#define MODULI_INLINED __attribute__((always_inline))

namespace moduli::MODULI_ISA {

template <class T, int Count>
struct VectorOf {
  using Type [[gnu::vector_size(Count * sizeof(T))]] = T;
};
template <class T>
struct VectorOf<T, 1> {
  using Type = T;
};
template <class T, int Count>
using Vector = typename VectorOf<T, Count>::Type;

/// From memory of any alignment and type.
template <class V>
MODULI_INLINE V load(const void* from) {
  V value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <class V>
MODULI_INLINE void store(void* to, V value) {
  __builtin_memcpy(to, &value, sizeof value);
}

/// The same pointer, with its history hidden. g++ would give each address made from it a loop counter of its
/// own.
template <class T>
MODULI_INLINE T* opaque(T* pointer) {
  __asm__("" : "+r"(pointer));
  return pointer;
}

/// Calls body(std::integral_constant<int, i>) for each i below Count.
template <int Count, class Body>
MODULI_INLINE void unrolled(const Body& body) {
  [&]<int... I>(std::integer_sequence<int, I...>) MODULI_INLINED {
    (body(std::integral_constant<int, I>{}), ...);
  }
  (std::make_integer_sequence<int, Count>{});
}

template <class V>
inline constexpr int lane_count = sizeof(V) / sizeof(std::declval<V>()[0]);

/// Lane i of the result is lane Places[i] of a and b together.
template <int... Places, class V>
MODULI_INLINE V shuffled(V a, V b) {
  return __builtin_shufflevector(a, b, Places...);
}

/// Deals the lanes of a and b in turn, first into a and then into b. That rotates the bits of a lane's place
/// in the pair one step to the left.
template <class V>
MODULI_INLINE void interleave(V& a, V& b) {
  constexpr int n = lane_count<V>;
  [&]<int... I>(std::integer_sequence<int, I...>) MODULI_INLINED {
    const V low = __builtin_shufflevector(a, b, (I / 2 + I % 2 * n)...);
    b = __builtin_shufflevector(a, b, (n / 2 + I / 2 + I % 2 * n)...);
    a = low;
  }
  (std::make_integer_sequence<int, n>{});
}

#if MODULI_HAS_VECTORS
/// Fills a register with copies of the Bytes at `from`. The load unit does it, with no shuffle.
template <class V, int Bytes>
MODULI_INLINE V load_repeated(const void* from) {
  if constexpr (Bytes == vector_bytes) {
    return load<V>(from);
  } else if constexpr (Bytes == 8) {
    return V(U64s{} + load<std::uint64_t>(from));
#if defined(__AVX512F__)
  } else if constexpr (Bytes == 16) {
    return V(_mm512_maskz_broadcast_i32x4(0xFFFF, load<__m128i>(from)));
  } else {
    return V(_mm512_maskz_broadcast_i64x4(0xFF, load<__m256i>(from)));
#else
  } else {
    return V(_mm256_broadcastsi128_si256(load<__m128i>(from)));
#endif
  }
}
#endif

}  // namespace moduli::MODULI_ISA
