// The lanes policy of the instruction set being compiled: ScalarLanes' members, on a vector register.
#pragma once

#include "moduli/core/transform/lanes.hpp"
#include "platform/shuffles.hpp"
#include "platform/vectors.hpp"

namespace moduli::MODULI_ISA {

#if MODULI_HAS_VECTORS

/// A factor for 32-bit lanes, and the same with its odd lanes moved down to where the multiplier reads them.
struct SpreadFactor {
  U32s even;
  U32s odd;
};

template <class T>
struct Lanes {
  static constexpr int count = vector_bytes / sizeof(T);
  using Lane = T;
  using Words = Vector<T, count>;
  using Reals = F64s;

  MODULI_INLINE static Words splat(T x) { return Words{} + x; }
  MODULI_INLINE static Words load(const T* from) { return MODULI_ISA::load<Words>(from); }
  MODULI_INLINE static void store(T* to, Words x) { MODULI_ISA::store(to, x); }

  MODULI_INLINE static Words whole(Words x) {
    __asm__("" : "+v"(x));
    return x;
  }

  MODULI_INLINE static Words reduce_once(Words x, Words bound) {
    const Words rest = x - bound;
    if constexpr (has_unsigned_order) {
      return rest < x ? rest : x;
    } else {
      return I64s(rest) < 0 ? x : rest;
    }
  }

  MODULI_INLINE static Words sub_reduced(Words a, Words b, Words m) { return a < b ? a - b + m : a - b; }

  MODULI_INLINE static Words mul_high(Words a, SpreadFactor b) {
    return high_halves(mul_low_halves(U64s(a), U64s(b.even)),
                       mul_low_halves(U64s(odd_lanes(a)), U64s(b.odd)));
  }

  MODULI_INLINE static Words mul_high(Words a, Words b) {
    if constexpr (sizeof(T) == 4) {
      return mul_high(a, SpreadFactor{b, odd_lanes(b)});
    } else {
      const Words first = mul_low_halves(a >> 32, b) + (mul_low_halves(a, b) >> 32);
      const Words second = mul_low_halves(a, b >> 32) + (first & 0xFFFF'FFFF);
      return mul_low_halves(a >> 32, b >> 32) + (first >> 32) + (second >> 32);
    }
  }

  /// For 64-bit lanes. Each form drops three fractions, each below 1.
  MODULI_INLINE static Words mul_high_estimate(Words a, Words b) {
#if defined(__AVX512IFMA__)
    // With a = a1 2^52 + a0 and b = b1 2^12 + b0: a1 b1 + a0 b1 / 2^52 + a1 b0 / 2^12.
    return add_product_high52(add_product_high52((a >> 52) * (b >> 12), a, b >> 12), a >> 52, b << 40);
#else
    return mul_low_halves(a >> 32, b >> 32) + (mul_low_halves(a >> 32, b) >> 32) +
           (mul_low_halves(a, b >> 32) >> 32);
#endif
  }

  MODULI_INLINE static Reals as_reals(Words bits) { return Reals(bits); }
  MODULI_INLINE static Words as_words(Reals x) { return Words(x); }
  MODULI_INLINE static Reals fma(Reals a, Reals b, Reals c) { return fused_multiply_add(a, b, c); }

#if defined(__AVX512IFMA__)
  MODULI_INLINE static Words add_product_low52(Words sum, Words a, Words b) {
    return MODULI_ISA::add_product_low52(sum, a, b);
  }
  MODULI_INLINE static Words add_product_high52(Words sum, Words a, Words b) {
    return MODULI_ISA::add_product_high52(sum, a, b);
  }
  MODULI_INLINE static Words look_up(Words table, Words index) {
    return Words(_mm512_maskz_permutexvar_epi64(0xFF, __m512i(index), __m512i(table)));
  }
  MODULI_INLINE static Words look_up(Words first, Words second, Words index) {
    return Words(_mm512_permutex2var_epi64(__m512i(first), __m512i(index), __m512i(second)));
  }
#endif

  MODULI_INLINE static bool any_common_bit(Words a, Words b) { return share_a_bit(U64s(a), U64s(b)); }

 private:
  static constexpr bool has_unsigned_order = sizeof(T) == 4 || vector_bytes == 64;
};

#else

template <class T>
struct Lanes : detail::ScalarLanes<T> {
  MODULI_INLINE static bool any_common_bit(T a, T b) { return (a & b) != 0; }
};

#endif

}  // namespace moduli::MODULI_ISA
