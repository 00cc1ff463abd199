// The integer types that the core takes, and their bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "moduli/core/config.hpp"

namespace moduli {

/// Any built-in integer. The standard traits leave out the 128-bit ones unless GNU extensions are on.
template <class T>
concept Integer = std::is_integral_v<T> || std::is_same_v<T, u128> || std::is_same_v<T, i128>;

/// An unsigned integer of 32, 64 or 128 bits.
template <class T>
concept Word = std::is_same_v<T, u128> ||(std::is_unsigned_v<T> && sizeof(T) >= 4);

namespace detail {

template <class T>
inline constexpr int width = 8 * sizeof(T);

/// The narrowest word that is as wide as each of the types.
template <class... I>
using WordFor = std::conditional_t<((sizeof(I) <= 4) && ...), std::uint32_t,
                                   std::conditional_t<((sizeof(I) <= 8) && ...), std::uint64_t, u128>>;

template <Integer I>
MODULI_INLINE constexpr bool is_negative([[maybe_unused]] I x) {
  if constexpr (std::is_signed_v<I> || std::is_same_v<I, i128>) {
    return x < 0;
  } else {
    return false;
  }
}

template <Integer I>
MODULI_INLINE constexpr WordFor<I> magnitude(I x) {
  const auto bits = static_cast<WordFor<I>>(+x);
  return is_negative(x) ? 0 - bits : bits;
}

/// The number of bits up to the highest that is set. x is not 0.
template <Word T>
MODULI_INLINE constexpr int bit_length(T x) {
  if constexpr (width<T> == 128) {
    const auto high = static_cast<std::uint64_t>(x >> 64);
    return high != 0 ? 64 + bit_length(high) : bit_length(static_cast<std::uint64_t>(x));
  } else {
#if defined(__CUDA_ARCH__)
    if (!__builtin_is_constant_evaluated()) return 64 - __clzll(static_cast<long long>(x));
    int length = 0;
    for (; x != 0; x >>= 1) ++length;
    return length;
#else
    return 64 - __builtin_clzll(x);
#endif
  }
}

/// x is not 0.
template <Word T>
MODULI_INLINE constexpr int trailing_zeros(T x) {
  if constexpr (width<T> == 128 || MODULI_IN_KERNEL) {
    return bit_length<T>(x & (0 - x)) - 1;
  } else {
    return __builtin_ctzll(x);
  }
}

}  // namespace detail
}  // namespace moduli
