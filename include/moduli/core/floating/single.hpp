// One float or double, as the floating formulas take it. A batch of vector registers has the same members.
// Each operation rounds once, whatever the user's compiler may contract.
#pragma once

#include "moduli/core/floating/format.hpp"

// MODULI_NATIVE(float call, double call) returns the GPU's own operation, unless this is a constant
// expression.
#if defined(__CUDA_ARCH__)
#define MODULI_NATIVE(for_float, for_double) \
  if (!__builtin_is_constant_evaluated()) {  \
    if constexpr (sizeof(T) == 4) {          \
      return for_float;                      \
    } else {                                 \
      return for_double;                     \
    }                                        \
  }
#else
#define MODULI_NATIVE(for_float, for_double)
#endif

// A build for any x86-64 would call the C library for each fused product, though most CPUs have the
// instruction.
#if defined(__x86_64__) && !MODULI_IN_KERNEL && !defined(__FMA__)
#define MODULI_ASK_CPU_FOR_FMA 1
#else
#define MODULI_ASK_CPU_FOR_FMA 0
#endif

#if defined(__CUDACC_RTC__)
#define MODULI_BUILTIN(name, ...) ::name(__VA_ARGS__)
#else
#define MODULI_BUILTIN(name, ...) \
  static_cast<T>(sizeof(T) == 4 ? __builtin_##name##f(__VA_ARGS__) : __builtin_##name(__VA_ARGS__))
#endif

namespace moduli::detail {

template <FloatingType T>
struct Single {
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__)
  static_assert(sizeof(T) == 0,
                "moduli's floating functions are wrong under -ffast-math: compile this file without it");
#endif
  using Lane = T;
  using Mask = bool;
  using Bits = typename Format<T>::Bits;
  T value;

  MODULI_INLINE constexpr Single(T x = 0) : value(x) {}

  MODULI_INLINE friend constexpr Single operator+(Single a, Single b) {
    MODULI_NATIVE(__fadd_rn(a.value, b.value), __dadd_rn(a.value, b.value))
    return a.unfused() + b.unfused();
  }
  MODULI_INLINE friend constexpr Single operator-(Single a, Single b) {
    MODULI_NATIVE(__fsub_rn(a.value, b.value), __dsub_rn(a.value, b.value))
    return a.unfused() - b.unfused();
  }
  MODULI_INLINE friend constexpr Single operator*(Single a, Single b) {
    MODULI_NATIVE(__fmul_rn(a.value, b.value), __dmul_rn(a.value, b.value))
    return Single(a.value * b.value).unfused();
  }
  MODULI_INLINE friend constexpr Single operator/(Single a, Single b) {
    MODULI_NATIVE(__fdiv_rn(a.value, b.value), __ddiv_rn(a.value, b.value))
    return a.value / b.value;
  }
  MODULI_INLINE constexpr Single operator-() const { return -value; }

  MODULI_INLINE static constexpr Single fma(Single a, Single b, Single c) {
    MODULI_NATIVE(__fmaf_rn(a.value, b.value, c.value), __fma_rn(a.value, b.value, c.value))
#if MODULI_ASK_CPU_FOR_FMA
    if (cpu_has_fma()) return x86_fma(a.value, b.value, c.value);
#endif
    return MODULI_BUILTIN(fma, a.value, b.value, c.value);
  }

  template <Rounding mode>
  [[nodiscard]] MODULI_INLINE constexpr Single rounded() const {
#if MODULI_ASK_CPU_FOR_FMA
    if (cpu_has_fma()) return x86_rounded<mode>(value);
#endif
    if constexpr (mode == Rounding::down) {
      MODULI_NATIVE(::floorf(value), ::floor(value))
      return MODULI_BUILTIN(floor, value);
    } else if constexpr (mode == Rounding::up) {
      MODULI_NATIVE(::ceilf(value), ::ceil(value))
      return MODULI_BUILTIN(ceil, value);
    } else if constexpr (mode == Rounding::to_zero) {
      MODULI_NATIVE(::truncf(value), ::trunc(value))
      return MODULI_BUILTIN(trunc, value);
    } else {
      MODULI_NATIVE(::rintf(value), ::rint(value))
      if (!__builtin_is_constant_evaluated()) return MODULI_BUILTIN(nearbyint, value);
      constexpr T whole = two_to_the<T, Format<T>::digits - 1>;
      return abs(*this) < whole ? (abs(*this) + whole - whole) | (*this & -T{0}) : *this;
    }
  }

  [[nodiscard]] MODULI_INLINE constexpr Single square_root() const {
    MODULI_NATIVE(__fsqrt_rn(value), __dsqrt_rn(value))
    return MODULI_BUILTIN(sqrt, value);
  }

  /// Within a hair of half a unit in the last place, for a number that is far from the ends of the range.
  [[nodiscard]] MODULI_INLINE constexpr Single reciprocal() const {
    MODULI_NATIVE(refined_reciprocal(), __drcp_rn(value))
    return 1 / value;
  }

  MODULI_INLINE friend constexpr Single abs(Single a) {
    MODULI_NATIVE(::fabsf(a.value), ::fabs(a.value))
    return a ^ (a & -T{0});
  }
  /// Either operand, if one is NaN.
  MODULI_INLINE friend constexpr Single smaller(Single a, Single b) {
    MODULI_NATIVE(::fminf(a.value, b.value), a < b ? a : b)
    return a < b ? a : b;
  }
  MODULI_INLINE friend constexpr Single larger(Single a, Single b) {
    MODULI_NATIVE(::fmaxf(a.value, b.value), b < a ? a : b)
    return b < a ? a : b;
  }

  // On the bits.
  MODULI_INLINE friend constexpr Single operator&(Single a, Single b) { return of_bits(a.bits() & b.bits()); }
  MODULI_INLINE friend constexpr Single operator|(Single a, Single b) { return of_bits(a.bits() | b.bits()); }
  MODULI_INLINE friend constexpr Single operator^(Single a, Single b) { return of_bits(a.bits() ^ b.bits()); }
  MODULI_INLINE constexpr Single operator<<(int count) const { return of_bits(bits() << count); }
  MODULI_INLINE constexpr Single operator>>(int count) const { return of_bits(bits() >> count); }
  [[nodiscard]] MODULI_INLINE constexpr Bits bits() const { return __builtin_bit_cast(Bits, value); }
  [[nodiscard]] MODULI_INLINE constexpr bool has_sign_bit() const {
    return bits() >> (8 * sizeof(T) - 1) != 0;
  }

  MODULI_INLINE friend constexpr bool operator<(Single a, Single b) { return a.value < b.value; }
  MODULI_INLINE friend constexpr bool operator<=(Single a, Single b) { return a.value <= b.value; }
  MODULI_INLINE friend constexpr bool operator==(Single a, Single b) { return a.value == b.value; }
  MODULI_INLINE friend constexpr Single choose(bool mask, Single then, Single otherwise) {
    return mask ? then.value : otherwise.value;
  }

  /// On a GPU it asks the whole warp, which would otherwise take both branches.
  MODULI_INLINE static constexpr bool all(bool mask) {
    MODULI_NATIVE(__all_sync(__activemask(), mask), __all_sync(__activemask(), mask))
    return mask;
  }

  /// Step::apply of each lane of the mask, out of line, and `otherwise` in the other lanes.
  template <class Step>
  [[nodiscard]] MODULI_INLINE constexpr Single each(bool mask, Single otherwise) const {
    return mask ? out_of_line<Step>(value) : otherwise.value;
  }

  /// Of a whole number. It saturates, and NaN gives 0.
  [[nodiscard]] MODULI_INLINE constexpr long long saturated() const {
    constexpr long long most = 0x7FFF'FFFF'FFFF'FFFF;
    if (abs(*this) < two_to_the<T, 63>) return static_cast<long long>(value);
    return value > 0 ? most : value < 0 ? -most - 1 : 0;
  }

 private:
  MODULI_INLINE static constexpr Single of_bits(Bits bits) { return __builtin_bit_cast(T, bits); }

  template <class Step>
  MODULI_OUT_OF_LINE static constexpr T out_of_line(T x) {
    return Step::apply(x);
  }

  /// The value, which the compiler cannot merge with the product that made it.
  [[nodiscard]] MODULI_INLINE constexpr T unfused() const {
    T x = value;
#if defined(__x86_64__) && !MODULI_IN_KERNEL
    if (!__builtin_is_constant_evaluated() && !__builtin_constant_p(x)) __asm__("" : "+x"(x));
#elif defined(__aarch64__) && !MODULI_IN_KERNEL
    if (!__builtin_is_constant_evaluated() && !__builtin_constant_p(x)) __asm__("" : "+w"(x));
#endif
    return x;
  }

#if defined(__CUDA_ARCH__)
  [[nodiscard]] __device__ __forceinline__ Single refined_reciprocal() const {
    float estimate;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(static_cast<float>(value)));
    return fma(fma(-value, estimate, 1), estimate, estimate);
  }
#endif

#if MODULI_ASK_CPU_FOR_FMA
  MODULI_INLINE static constexpr bool cpu_has_fma() {
    return !__builtin_is_constant_evaluated() && __builtin_expect(__builtin_cpu_supports("fma") != 0, 1);
  }
  // Volatile, so that neither is moved before the question.
  MODULI_INLINE static T x86_fma(T a, T b, T c) {
    if constexpr (sizeof(T) == 4)
      __asm__ volatile("vfmadd231ss {%2, %1, %0|%0, %1, %2}" : "+x"(c) : "x"(a), "x"(b));
    if constexpr (sizeof(T) == 8)
      __asm__ volatile("vfmadd231sd {%2, %1, %0|%0, %1, %2}" : "+x"(c) : "x"(a), "x"(b));
    return c;
  }
  template <Rounding mode>
  MODULI_INLINE static T x86_rounded(T x) {
    constexpr int quietly = static_cast<int>(mode) + 8;
    if constexpr (sizeof(T) == 4)
      __asm__ volatile("roundss {%1, %0, %0|%0, %0, %1}" : "+x"(x) : "n"(quietly));
    if constexpr (sizeof(T) == 8)
      __asm__ volatile("roundsd {%1, %0, %0|%0, %0, %1}" : "+x"(x) : "n"(quietly));
    return x;
  }
#endif
};

/// An operand, in the type of the result.
template <FloatingType T, RealOperand X>
MODULI_INLINE constexpr Single<T> single(X x) {
  return static_cast<T>(x);
}

}  // namespace moduli::detail

#undef MODULI_NATIVE
#undef MODULI_ASK_CPU_FOR_FMA
#undef MODULI_BUILTIN
