// The lanes policy of a scalar or a GPU thread. Vector registers supply the same members.
// A formula uses these, and the operators + - * & | >> and ?: that scalars and vectors share.
#pragma once

#include "moduli/core/reduction.hpp"

namespace moduli::detail {

template <Word T>
struct ScalarLanes {
  using Lane = T;
  using Words = T;
  using Reals = double;
  static constexpr int count = 1;

  MODULI_INLINE static constexpr T splat(T x) { return x; }

  /// x, as a value that the compiler must compute once. It would fold a difference into each sum that uses
  /// it.
  MODULI_INLINE static constexpr T whole(T x) { return x; }

  /// x mod bound, for x below 2 bound. The bound is at most half of the word's range.
  MODULI_INLINE static constexpr T reduce_once(T x, T bound) {
    const T rest = x - bound;
    if constexpr (MODULI_IN_KERNEL && width<T> == 64) {
      return static_cast<std::int64_t>(rest) < 0 ? x : rest;  // A GPU reads a sign from one half.
    } else {
      return rest < x ? rest : x;
    }
  }

  /// a - b, plus m if that is negative.
  MODULI_INLINE static constexpr T sub_reduced(T a, T b, T m) { return detail::sub_reduced(a, b, m); }

  MODULI_INLINE static constexpr T mul_high(T a, T b) { return detail::mul_high(a, b); }

  /// mul_high, less up to 2, where that is quicker.
  MODULI_INLINE static constexpr T mul_high_estimate(T a, T b) {
#if defined(__CUDA_ARCH__)
    if constexpr (width<T> == 64) {
      const auto a_high = static_cast<std::uint32_t>(a >> 32);
      const auto b_high = static_cast<std::uint32_t>(b >> 32);
      return T{a_high} * b_high + __umulhi(a_high, static_cast<std::uint32_t>(b)) +
             __umulhi(static_cast<std::uint32_t>(a), b_high);
    }
#endif
    return mul_high(a, b);
  }

  MODULI_INLINE static Reals as_reals(T bits) { return with_same_bits<Reals>(bits); }
  MODULI_INLINE static T as_words(Reals x) { return with_same_bits<T>(x); }
  MODULI_INLINE static Reals fma(Reals a, Reals b, Reals c) { return __builtin_fma(a, b, c); }

 private:
  template <class To, class From>
  MODULI_INLINE static To with_same_bits(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
  }
};

}  // namespace moduli::detail
