// Several vector registers of floats or doubles, with the members of the core's Single.
#pragma once

#include "moduli/core/floating/format.hpp"
#include "platform/registers.hpp"

#if MODULI_HAS_VECTORS
namespace moduli::MODULI_ISA {

// The all-ones masks keep g++ 12 from warning about the unmasked forms' undefined operand.
#if defined(__AVX512F__)
template <int Predicate>
MODULI_INLINE Mask32 compare(F32s a, F32s b) {
  return _mm512_cmp_ps_mask(a, b, Predicate);
}
template <int Predicate>
MODULI_INLINE Mask compare(F64s a, F64s b) {
  return _mm512_cmp_pd_mask(a, b, Predicate);
}
template <int Mode>
MODULI_INLINE F32s round_lanes(F32s a) {
  return _mm512_maskz_roundscale_ps(0xFFFF, a, Mode);
}
template <int Mode>
MODULI_INLINE F64s round_lanes(F64s a) {
  return _mm512_maskz_roundscale_pd(0xFF, a, Mode);
}
inline F32s least_of(F32s a, F32s b) { return _mm512_maskz_min_ps(0xFFFF, a, b); }
inline F64s least_of(F64s a, F64s b) { return _mm512_maskz_min_pd(0xFF, a, b); }
inline F32s most_of(F32s a, F32s b) { return _mm512_maskz_max_ps(0xFFFF, a, b); }
inline F64s most_of(F64s a, F64s b) { return _mm512_maskz_max_pd(0xFF, a, b); }
inline F32s root_of(F32s a) { return _mm512_maskz_sqrt_ps(0xFFFF, a); }
inline F64s root_of(F64s a) { return _mm512_maskz_sqrt_pd(0xFF, a); }
inline F32s exponent_of(F32s a) { return _mm512_maskz_getexp_ps(0xFFFF, a); }
inline F64s exponent_of(F64s a) { return _mm512_maskz_getexp_pd(0xFF, a); }
inline F32s mantissa_of(F32s a) {
  return _mm512_maskz_getmant_ps(0xFFFF, a, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_zero);
}
inline F64s mantissa_of(F64s a) {
  return _mm512_maskz_getmant_pd(0xFF, a, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_zero);
}
inline F32s scale(F32s a, F32s n) { return _mm512_maskz_scalef_ps(0xFFFF, a, n); }
inline F64s scale(F64s a, F64s n) { return _mm512_maskz_scalef_pd(0xFF, a, n); }
/// Of whole numbers. One that is out of range gives -2^63, or anything if it is 2^63 or more.
inline U64s word_of_whole(F64s a) { return U64s(_mm512_maskz_cvttpd_epi64(0xFF, a)); }
#else
template <int Predicate>
MODULI_INLINE Mask32 compare(F32s a, F32s b) {
  return Mask32(_mm256_cmp_ps(a, b, Predicate));
}
template <int Predicate>
MODULI_INLINE Mask compare(F64s a, F64s b) {
  return Mask(_mm256_cmp_pd(a, b, Predicate));
}
template <int Mode>
MODULI_INLINE F32s round_lanes(F32s a) {
  return _mm256_round_ps(a, Mode);
}
template <int Mode>
MODULI_INLINE F64s round_lanes(F64s a) {
  return _mm256_round_pd(a, Mode);
}
inline F32s least_of(F32s a, F32s b) { return _mm256_min_ps(a, b); }
inline F64s least_of(F64s a, F64s b) { return _mm256_min_pd(a, b); }
inline F32s most_of(F32s a, F32s b) { return _mm256_max_ps(a, b); }
inline F64s most_of(F64s a, F64s b) { return _mm256_max_pd(a, b); }
inline F32s root_of(F32s a) { return _mm256_sqrt_ps(a); }
inline F64s root_of(F64s a) { return _mm256_sqrt_pd(a); }
/// AVX2 converts no 64-bit integers, so each half is laid into the low bits of a large number.
inline U64s word_of_whole(F64s a) {
  const F64s x = a > -0x1p63 ? a : -0x1p63 - F64s{};
  const F64s high = x + 0x1.8p84;
  return (U64s(high) << 32) + U64s(x - (high - 0x1.8p84) + 0x1.8p52) - U64s(0x1.8p52 - F64s{});
}
#endif

template <class T, int... I>
struct RealBatch : Registers<Vector<T, vector_bytes / sizeof(T)>, I...> {
  using RealBatch::Registers::Registers;
  using Lane = T;
  using Mask = MaskBatch<sizeof(T), I...>;
  static constexpr int width = vector_bytes / sizeof(T);
  static constexpr int lanes = width * sizeof...(I);

  RealBatch() = default;
  MODULI_INLINE RealBatch(T x) : RealBatch((static_cast<void>(I), x - Register{})...) {}

  /// From lanes of this type, or of a narrower one.
  template <class From>
  MODULI_INLINE static RealBatch from(const From* values) {
    return RealBatch(widened(load<Vector<From, width>>(values + I * width))...);
  }

  /// As this type, as 32-bit integers that hold the lanes, or from doubles as Single's saturated().
  template <class To>
  MODULI_INLINE auto converted(int index) const {
    const Register x = this->at[index];
    if constexpr (std::is_same_v<To, std::int64_t>) {
      const U64s word = blend(compare<_CMP_LT_OQ>(x, 0x1p63 - Register{}), word_of_whole(x), U64s{});
      return blend(compare<_CMP_GE_OQ>(x, 0x1p63 - Register{}), U64s{} + INT64_MAX, word);
    } else {
      return __builtin_convertvector(x, Vector<To, width>);
    }
  }
  template <class To>
  MODULI_INLINE void to(To* values) const {
    (store(values + I * width, converted<To>(I)), ...);
  }

  MODULI_BATCH_OPERATOR(RealBatch, +)
  MODULI_BATCH_OPERATOR(RealBatch, -)
  MODULI_BATCH_OPERATOR(RealBatch, *)
  MODULI_BATCH_OPERATOR(RealBatch, /)
  MODULI_INLINE RealBatch operator-() const { return RealBatch(-this->at[I]...); }
  MODULI_INLINE static RealBatch fma(const RealBatch& a, const RealBatch& b, const RealBatch& c) {
    return RealBatch(fused_multiply_add(a.at[I], b.at[I], c.at[I])...);
  }
  template <detail::Rounding mode>
  [[nodiscard]] MODULI_INLINE RealBatch rounded() const {
    return RealBatch(round_lanes<static_cast<int>(mode) | _MM_FROUND_NO_EXC>(this->at[I])...);
  }
  [[nodiscard]] MODULI_INLINE RealBatch square_root() const { return RealBatch(root_of(this->at[I])...); }
  [[nodiscard]] MODULI_INLINE RealBatch reciprocal() const { return 1 / *this; }

#if defined(__AVX512F__)
  [[nodiscard]] MODULI_INLINE RealBatch exponent() const { return RealBatch(exponent_of(this->at[I])...); }
  [[nodiscard]] MODULI_INLINE RealBatch mantissa() const { return RealBatch(mantissa_of(this->at[I])...); }
  [[nodiscard]] MODULI_INLINE RealBatch times_two_to(const RealBatch& n) const {
    return RealBatch(scale(this->at[I], n.at[I])...);
  }
#endif

  MODULI_INLINE friend RealBatch abs(const RealBatch& a) {
    return RealBatch(Register(a.bits(I) & ~Bits(-Register{}))...);
  }
  MODULI_INLINE friend RealBatch smaller(const RealBatch& a, const RealBatch& b) {
    return RealBatch(least_of(a.at[I], b.at[I])...);
  }
  MODULI_INLINE friend RealBatch larger(const RealBatch& a, const RealBatch& b) {
    return RealBatch(most_of(a.at[I], b.at[I])...);
  }

  MODULI_INLINE friend RealBatch operator&(const RealBatch& a, const RealBatch& b) {
    return RealBatch(Register(a.bits(I) & b.bits(I))...);
  }
  MODULI_INLINE friend RealBatch operator|(const RealBatch& a, const RealBatch& b) {
    return RealBatch(Register(a.bits(I) | b.bits(I))...);
  }
  MODULI_INLINE friend RealBatch operator^(const RealBatch& a, const RealBatch& b) {
    return RealBatch(Register(a.bits(I) ^ b.bits(I))...);
  }
  MODULI_INLINE RealBatch operator<<(int count) const { return RealBatch(Register(bits(I) << count)...); }
  MODULI_INLINE RealBatch operator>>(int count) const { return RealBatch(Register(bits(I) >> count)...); }
  [[nodiscard]] MODULI_INLINE Mask has_sign_bit() const { return Mask(is_negative(bits(I))...); }

  MODULI_INLINE friend Mask operator<(const RealBatch& a, const RealBatch& b) {
    return Mask(compare<_CMP_LT_OQ>(a.at[I], b.at[I])...);
  }
  MODULI_INLINE friend Mask operator<=(const RealBatch& a, const RealBatch& b) {
    return Mask(compare<_CMP_LE_OQ>(a.at[I], b.at[I])...);
  }
  MODULI_INLINE friend Mask operator==(const RealBatch& a, const RealBatch& b) {
    return Mask(compare<_CMP_EQ_OQ>(a.at[I], b.at[I])...);
  }
  MODULI_INLINE friend RealBatch choose(const Mask& mask, const RealBatch& then, const RealBatch& otherwise) {
    return RealBatch(blend(mask.at[I], then.at[I], otherwise.at[I])...);
  }
  MODULI_INLINE static bool all(const Mask& mask) { return __builtin_expect(every(mask), 1); }

  template <class Step>
  [[nodiscard]] MODULI_INLINE RealBatch each(const Mask& mask, const RealBatch& otherwise) const {
    T operands[lanes];
    T results[lanes];
    to(operands);
    otherwise.to(results);
    out_of_line<Step>(lane_bits(mask), operands, results);
    return from(results);
  }

 private:
  using Register = Vector<T, width>;
  using Bits = std::conditional_t<sizeof(T) == 4, U32s, U64s>;

  [[nodiscard]] MODULI_INLINE Bits bits(int index) const { return Bits(this->at[index]); }

  MODULI_INLINE static Register widened(Register x) { return x; }
  /// g++ 12 would convert each half by itself.
  MODULI_INLINE static F64s widened(Vector<float, vector_bytes / 8> x) {
#if defined(__AVX512F__)
    return _mm512_maskz_cvtps_pd(0xFF, x);
#else
    return _mm256_cvtps_pd(x);
#endif
  }

  template <class Step>
  [[gnu::noinline]] static void out_of_line(std::uint64_t chosen, const T* operands, T* results) {
    for (; chosen != 0; chosen &= chosen - 1) {
      results[__builtin_ctzll(chosen)] = Step::apply(operands[__builtin_ctzll(chosen)]);
    }
  }
};

}  // namespace moduli::MODULI_ISA
#endif
