// Numbers of two words: full products, sums and division.
#pragma once

#include "moduli/core/word.hpp"

namespace moduli::detail {

template <Word T>
struct Wide {
  T high;
  T low;
};

/// The built-in word twice as wide as T, for T below 128 bits.
template <Word T>
using Twice = std::conditional_t<width<T> == 32, std::uint64_t, u128>;

template <Word T>
MODULI_INLINE constexpr Wide<T> mul_wide(T a, T b) {
  if constexpr (width<T> < 128) {
    const Twice<T> product = Twice<T>{a} * b;
    return {static_cast<T>(product >> width<T>), static_cast<T>(product)};
  } else {
    using Half = std::uint64_t;
    const auto a_low = static_cast<Half>(a);
    const auto a_high = static_cast<Half>(a >> 64);
    const auto b_low = static_cast<Half>(b);
    const auto b_high = static_cast<Half>(b >> 64);
    // A product of two halves plus two more halves never overflows.
    const u128 low = u128{a_low} * b_low;
    const u128 first = u128{a_high} * b_low + (low >> 64);
    const u128 second = u128{a_low} * b_high + static_cast<Half>(first);
    return {u128{a_high} * b_high + (first >> 64) + (second >> 64), (second << 64) | static_cast<Half>(low)};
  }
}

template <Word T>
MODULI_INLINE constexpr T mul_high(T a, T b) {
  return mul_wide(a, b).high;
}

/// A carry out of the high word is dropped.
template <Word T>
MODULI_INLINE constexpr Wide<T> operator+(Wide<T> a, Wide<T> b) {
  const T low = a.low + b.low;
  return {a.high + b.high + T{low < a.low}, low};
}

template <Word T>
struct Division {
  T quotient;
  T remainder;
};

#if defined(__x86_64__) && !MODULI_IN_KERNEL
// The compiler cannot know that the quotient fits a word, and would call a library routine.
template <Word T>
MODULI_INLINE Division<T> divide_by_instruction(Wide<T> x, T divisor) {
  // Volatile because it can fault, so it must stay behind the caller's checks.
  __asm__ volatile("div %2" : "+a"(x.low), "+d"(x.high) : "r"(divisor) : "cc");
  return {x.low, x.high};
}
#endif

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
  if constexpr (width<T> < 128) {
#if defined(__x86_64__) && !MODULI_IN_KERNEL
    if (!__builtin_is_constant_evaluated()) return divide_by_instruction(x, divisor);
#endif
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
