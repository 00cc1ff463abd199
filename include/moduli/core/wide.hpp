// Numbers of two words: full products, sums and division.
#pragma once

#include "moduli/core/word.hpp"
#include "moduli/core/x86.hpp"

namespace moduli::detail {

template <Word T>
struct Wide {
  T high;
  T low;
};

/// The built-in word twice as wide as T, for T below 128 bits.
template <Word T>
using Twice = std::conditional_t<width<T> == 32, std::uint64_t, u128>;

/// A carry out of the high word is dropped.
template <Word T>
MODULI_INLINE constexpr Wide<T> operator+(Wide<T> a, Wide<T> b) {
  MODULI_ON_X86(width<T> == 64, add_wide(a, b))
  const T low = a.low + b.low;
  return {a.high + b.high + T{low < a.low}, low};
}

MODULI_INLINE constexpr Wide<std::uint64_t> halves(u128 x) {
  return {static_cast<std::uint64_t>(x >> 64), static_cast<std::uint64_t>(x)};
}

MODULI_INLINE constexpr u128 joined(Wide<std::uint64_t> x) { return (u128{x.high} << 64) | x.low; }

template <Word T>
MODULI_INLINE constexpr Wide<T> mul_wide(T a, T b) {
  MODULI_ON_X86(width<T> == 64, mul_wide<Wide<T>>(a, b))
  if constexpr (width<T> < 128) {
    const Twice<T> product = Twice<T>{a} * b;
    return {static_cast<T>(product >> width<T>), static_cast<T>(product)};
  } else {
    using Pair = Wide<std::uint64_t>;
    const Pair x = halves(a);
    const Pair y = halves(b);
    // A product of two halves plus two more halves never overflows.
    const Pair low = mul_wide(x.low, y.low);
    const Pair first = mul_wide(x.high, y.low) + Pair{0, low.high};
    const Pair second = mul_wide(x.low, y.high) + Pair{0, first.low};
    const Pair high = mul_wide(x.high, y.high) + Pair{0, first.high} + Pair{0, second.high};
    return {joined(high), joined({second.low, low.low})};
  }
}

template <Word T>
MODULI_INLINE constexpr T mul_high(T a, T b) {
  return mul_wide(a, b).high;
}

/// For a choice that cannot be predicted.
template <Word T>
MODULI_INLINE constexpr T if_below(T a, T b, T then, T otherwise) {
  MODULI_ON_X86(width<T> >= 64, if_below(a, b, then, otherwise))
  return a < b ? then : otherwise;
}

template <Word T>
struct Division {
  T quotient;
  T remainder;
};

/// One step of long division (Knuth's algorithm D): (high 2^64 + digit) / divisor.
/// The divisor's top bit is set, and high is below it.
MODULI_FN constexpr Division<u128> divide_step(u128 high, std::uint64_t digit, u128 divisor) {
  const u128 top = divisor >> 64;
  u128 quotient = high / top;
  u128 rest = high - quotient * top;
  while ((rest >> 64) == 0 &&
         ((quotient >> 64) != 0 || quotient * static_cast<std::uint64_t>(divisor) > ((rest << 64) | digit))) {
    --quotient;
    rest += top;
  }
  return {quotient, ((high << 64) | digit) - quotient * divisor};
}

/// Division with no set-up. x.high is below the divisor.
template <Word T>
MODULI_FN constexpr Division<T> divide(Wide<T> x, T divisor) {
  MODULI_ON_X86(width<T> <= 64, divide<Division<T>>(x, divisor))
  if constexpr (width<T> < 128) {
    const auto quotient = static_cast<T>(((Twice<T>{x.high} << width<T>) | x.low) / divisor);
    return {quotient, x.low - quotient * divisor};
  } else {
    const int shift = 128 - bit_length(divisor);
    const u128 high = (x.high << shift) | (x.low >> 1 >> (127 - shift));
    const u128 low = x.low << shift;
    const auto upper = divide_step(high, static_cast<std::uint64_t>(low >> 64), divisor << shift);
    const auto lower = divide_step(upper.remainder, static_cast<std::uint64_t>(low), divisor << shift);
    return {(upper.quotient << 64) | lower.quotient, lower.remainder >> shift};
  }
}

}  // namespace moduli::detail
