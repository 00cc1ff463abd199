// The lanes policy of a scalar or a GPU thread. Vector registers supply the same members.
// A formula uses these, and the operators + - * & | >> and ?: that scalars and vectors share.
#pragma once

#include "moduli/core/reduction.hpp"
#include "moduli/core/transform/ptx.hpp"

namespace moduli::detail {

template <Word T>
struct ScalarLanes {
  using Lane = T;
  using Words = T;
  using Reals = double;
  static constexpr int count = 1;

  MODULI_INLINE static constexpr T splat(T x) { return x; }
  MODULI_INLINE static constexpr T load(const T* from) { return *from; }
  MODULI_INLINE static constexpr void store(T* to, T x) { *to = x; }

  /// x, as a value that the compiler must compute once. It would fold a difference into each sum that uses
  /// it.
  MODULI_INLINE static constexpr T whole(T x) { return x; }

  /// x mod bound, for x below 2 bound. The bound is at most half of the word's range.
  MODULI_INLINE static constexpr T reduce_once(T x, T bound) {
#if defined(__CUDA_ARCH__)
    if constexpr (width<T> == 64) return ptx::add_if_carry(x, 0 - bound);
#endif
    const T rest = x - bound;
    return rest < x ? rest : x;
  }

  /// a - b, plus m if that is negative.
  MODULI_INLINE static constexpr T sub_reduced(T a, T b, T m) { return detail::sub_reduced(a, b, m); }

  MODULI_INLINE static constexpr T mul_high(T a, T b) {
#if defined(__CUDA_ARCH__)
    if constexpr (width<T> == 32) return __umulhi(a, b);
#endif
    return detail::mul_high(a, b);
  }

  /// mul_high, less up to 2, where that is quicker.
  MODULI_INLINE static constexpr T mul_high_estimate(T a, T b) {
#if defined(__CUDA_ARCH__)
    if constexpr (width<T> == 64) return ptx::mul_high_estimate(a, b);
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

/// a b - c d, modulo the word. d should be a constant.
template <class Words>
MODULI_INLINE constexpr Words difference_of_products(Words a, Words b, Words c, Words d) {
#if defined(__CUDA_ARCH__)
  if constexpr (std::is_same_v<Words, std::uint64_t>) return ptx::sum_of_products(a, b, c, 0 - d);
#endif
  return a * b - c * d;
}

}  // namespace moduli::detail
