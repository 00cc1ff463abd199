// Several vector registers as one value, for PER_ISA sources. A formula that is written for a number then
// keeps that many independent chains of instructions in flight. I... counts the registers.
#pragma once

#include <cstdint>

#include "platform/shuffles.hpp"

#if MODULI_HAS_VECTORS
namespace moduli::MODULI_ISA {

/// A Mask is of 64-bit lanes, and a Mask32 of 32-bit ones.
#if defined(__AVX512F__)
using Mask = __mmask8;
using Mask32 = __mmask16;
inline Mask both(Mask a, Mask b) { return _kand_mask8(a, b); }
inline Mask either(Mask a, Mask b) { return _kor_mask8(a, b); }
inline Mask opposite(Mask a) { return _knot_mask8(a); }
inline Mask32 both(Mask32 a, Mask32 b) { return _kand_mask16(a, b); }
inline Mask32 either(Mask32 a, Mask32 b) { return _kor_mask16(a, b); }
inline Mask32 opposite(Mask32 a) { return _knot_mask16(a); }
inline unsigned bits_of(unsigned mask) { return mask; }
inline Mask is_negative(U64s a) { return _mm512_cmplt_epi64_mask(__m512i(a), __m512i{}); }
inline Mask32 is_negative(U32s a) { return _mm512_cmplt_epi32_mask(__m512i(a), __m512i{}); }
inline U64s blend(Mask mask, U64s a, U64s b) {
  return U64s(_mm512_mask_blend_epi64(mask, __m512i(b), __m512i(a)));
}
inline F64s blend(Mask mask, F64s a, F64s b) { return _mm512_mask_blend_pd(mask, b, a); }
inline F32s blend(Mask32 mask, F32s a, F32s b) { return _mm512_mask_blend_ps(mask, b, a); }
#else
// Only a lane's top bit is read.
using Mask = I64s;
using Mask32 = I32s;
inline auto both(auto a, auto b) { return a & b; }
inline auto either(auto a, auto b) { return a | b; }
inline auto opposite(auto a) { return ~a; }
inline unsigned bits_of(Mask a) { return _mm256_movemask_pd(F64s(a)); }
inline unsigned bits_of(Mask32 a) { return _mm256_movemask_ps(F32s(a)); }
inline Mask is_negative(U64s a) { return I64s(a); }
inline Mask32 is_negative(U32s a) { return I32s(a); }
inline F64s blend(Mask mask, F64s a, F64s b) { return _mm256_blendv_pd(b, a, F64s(mask)); }
inline F32s blend(Mask32 mask, F32s a, F32s b) { return _mm256_blendv_ps(b, a, F32s(mask)); }
inline U64s blend(Mask mask, U64s a, U64s b) { return U64s(blend(mask, F64s(a), F64s(b))); }
#endif

/// Copies go register by register: g++ would move a whole array through memory.
template <class V, int... I>
struct Registers {
  V at[sizeof...(I)];

  Registers() = default;
  MODULI_INLINE explicit Registers(std::conditional_t<true, V, decltype(I)>... values) : at{values...} {}
  MODULI_INLINE Registers(const Registers& other) : at{other.at[I]...} {}
  MODULI_INLINE Registers& operator=(const Registers& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    ((at[I] = other.at[I]), ...);
    return *this;
  }
};

/// Of lanes of so many bytes.
template <int Bytes, int... I>
struct MaskBatch : Registers<std::conditional_t<Bytes == 8, Mask, Mask32>, I...> {
  using MaskBatch::Registers::Registers;

  MODULI_INLINE friend MaskBatch operator&&(const MaskBatch& a, const MaskBatch& b) {
    return MaskBatch(both(a.at[I], b.at[I])...);
  }
  MODULI_INLINE friend MaskBatch operator||(const MaskBatch& a, const MaskBatch& b) {
    return MaskBatch(either(a.at[I], b.at[I])...);
  }
  MODULI_INLINE friend MaskBatch operator!(const MaskBatch& a) { return MaskBatch(opposite(a.at[I])...); }
  MODULI_INLINE friend bool any(const MaskBatch& a) {
    auto some = a.at[0];
    ((some = I > 0 ? either(some, a.at[I]) : some), ...);
    return bits_of(some) != 0;
  }
  MODULI_INLINE friend bool every(const MaskBatch& a) {
    auto common = a.at[0];
    ((common = I > 0 ? both(common, a.at[I]) : common), ...);
    return bits_of(common) == (1U << vector_bytes / Bytes) - 1;
  }
  /// Bit k for lane k.
  MODULI_INLINE friend std::uint64_t lane_bits(const MaskBatch& a) {
    return ((std::uint64_t{bits_of(a.at[I])} << I * vector_bytes / Bytes) | ...);
  }
};

#define MODULI_BATCH_OPERATOR(Batch, op)                                   \
  MODULI_INLINE friend Batch operator op(const Batch& a, const Batch& b) { \
    return Batch((a.at[I] op b.at[I])...);                                 \
  }

}  // namespace moduli::MODULI_ISA
#endif
