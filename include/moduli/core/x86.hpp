// Short runs of x86-64 instructions that compilers do not find for themselves.
// g++ passes 128-bit values through the stack, and turns a selection into a branch that is mispredicted half
// of the time. Each caller has a portable form as well, which constant expressions use.
#pragma once

#include "moduli/core/word.hpp"

#if defined(__x86_64__) && !MODULI_IN_KERNEL
/// Returns x86::call from the enclosing function, if the condition holds and this is not a constant
/// expression.
#define MODULI_ON_X86(condition, ...)                                \
  if constexpr (condition) {                                         \
    if (!__builtin_is_constant_evaluated()) return x86::__VA_ARGS__; \
  }

namespace moduli::detail::x86 {

template <class Wide, Word T>
MODULI_INLINE Wide mul_wide(T a, T b) {
  T high;
  T low;
  __asm__("mul %3" : "=a"(low), "=d"(high) : "%0"(a), "r"(b) : "cc");
  return {high, low};
}

template <class Wide>
MODULI_INLINE Wide add_wide(Wide a, Wide b) {
  __asm__("add {%2, %0|%0, %2}\n\tadc {%3, %1|%1, %3}"
          : "+&r"(a.low), "+r"(a.high)
          : "re"(b.low), "re"(b.high)
          : "cc");
  return a;
}

template <class Division, class Wide, Word T>
MODULI_INLINE Division divide(Wide x, T divisor) {
  // Volatile because it can fault, so it must stay behind the caller's checks.
  __asm__ volatile("div %2" : "+a"(x.low), "+d"(x.high) : "r"(divisor) : "cc");
  return {x.low, x.high};
}

template <Word T>
MODULI_INLINE T if_below(T a, T b, T then, T otherwise) {
  __asm__("cmp {%2, %1|%1, %2}\n\tcmovb {%3, %0|%0, %3}"
          : "+r"(otherwise)
          : "r"(a), "r"(b), "r"(then)
          : "cc");
  return otherwise;
}

template <Word T>
MODULI_INLINE T sub_reduced(T a, T b, T m) {
  T wrapped;
  __asm__("sub {%2, %0|%0, %2}\n\tlea {(%0,%3), %1|%1, [%0+%3]}\n\tcmovb {%1, %0|%0, %1}"
          : "+&r"(a), "=r"(wrapped)
          : "r"(b), "r"(m)
          : "cc");
  return a;
}

/// a - b, and all ones in `borrow` if that is negative.
MODULI_INLINE u128 sub_with_borrow(u128 a, u128 b, std::uint64_t& borrow) {
  auto low = static_cast<std::uint64_t>(a);
  auto high = static_cast<std::uint64_t>(a >> 64);
  __asm__("sub {%3, %0|%0, %3}\n\tsbb {%4, %1|%1, %4}\n\tsbb %2, %2"
          : "+&r"(low), "+r"(high), "=r"(borrow)
          : "r"(static_cast<std::uint64_t>(b)), "r"(static_cast<std::uint64_t>(b >> 64))
          : "cc");
  return (u128{high} << 64) | low;
}

MODULI_INLINE u128 masked(u128 x, std::uint64_t mask) {
  return (u128{static_cast<std::uint64_t>(x >> 64) & mask} << 64) | (static_cast<std::uint64_t>(x) & mask);
}

MODULI_INLINE u128 if_below(u128 a, u128 b, u128 then, u128 otherwise) {
  std::uint64_t borrow = 0;
  sub_with_borrow(a, b, borrow);
  return otherwise + masked(then - otherwise, borrow);
}

MODULI_INLINE u128 sub_reduced(u128 a, u128 b, u128 m) {
  std::uint64_t borrow = 0;
  const u128 difference = sub_with_borrow(a, b, borrow);
  return difference + masked(m, borrow);
}

}  // namespace moduli::detail::x86
#else
#define MODULI_ON_X86(condition, ...)
#endif
