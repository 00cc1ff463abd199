// The vector registers of the instruction set being compiled, for PER_ISA sources.
// Operators come with the compiler's vector types; here is only what they cannot say.
#pragma once

#include <cstdint>

#if defined(__AVX2__)
#define MODULI_HAS_VECTORS 1
#include <immintrin.h>
#else
#define MODULI_HAS_VECTORS 0
#endif

#if MODULI_HAS_VECTORS
namespace moduli::MODULI_ISA {

#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
#else
inline constexpr int vector_bytes = 32;
#endif

using U32s [[gnu::vector_size(vector_bytes)]] = std::uint32_t;
using I32s [[gnu::vector_size(vector_bytes)]] = std::int32_t;
using U64s [[gnu::vector_size(vector_bytes)]] = std::uint64_t;
using I64s [[gnu::vector_size(vector_bytes)]] = std::int64_t;
using F32s [[gnu::vector_size(vector_bytes)]] = float;
using F64s [[gnu::vector_size(vector_bytes)]] = double;

// mul_low_halves: the full product of the low 32 bits of each lane. Written with masks, g++ picks vpmullq.
#if defined(__AVX512F__)
// The all-ones masks keep g++ 12 from warning about the unmasked forms' undefined operand.
inline U64s mul_low_halves(U64s a, U64s b) {
  return U64s(_mm512_maskz_mul_epu32(0xFF, __m512i(a), __m512i(b)));
}
inline I64s mul_low_halves(I64s a, I64s b) {
  return I64s(_mm512_maskz_mul_epi32(0xFF, __m512i(a), __m512i(b)));
}
#else
inline U64s mul_low_halves(U64s a, U64s b) { return U64s(_mm256_mul_epu32(__m256i(a), __m256i(b))); }
inline I64s mul_low_halves(I64s a, I64s b) { return I64s(_mm256_mul_epi32(__m256i(a), __m256i(b))); }
#endif

// odd_lanes: each odd lane, in its own place and the one below. Written as a shuffle, it folds on a splat.
// high_halves: the high halves of the lanes of `even` and `odd`, in turn.
#if defined(__AVX512F__)
inline U32s odd_lanes(U32s a) {
  return __builtin_shufflevector(a, a, 1, 1, 3, 3, 5, 5, 7, 7, 9, 9, 11, 11, 13, 13, 15, 15);
}
inline U32s high_halves(U64s even, U64s odd) {
  return U32s(_mm512_mask_shuffle_epi32(__m512i(odd), 0x5555, __m512i(even), _MM_PERM_DDBB));
}
inline F32s fused_multiply_add(F32s a, F32s b, F32s c) { return _mm512_fmadd_ps(a, b, c); }
inline F64s fused_multiply_add(F64s a, F64s b, F64s c) { return _mm512_fmadd_pd(a, b, c); }
inline bool share_a_bit(U64s a, U64s b) { return _mm512_test_epi64_mask(__m512i(a), __m512i(b)) != 0; }
#else
inline U32s odd_lanes(U32s a) { return __builtin_shufflevector(a, a, 1, 1, 3, 3, 5, 5, 7, 7); }
inline U32s high_halves(U64s even, U64s odd) {
  return U32s(_mm256_blend_epi32(__m256i(even >> 32), __m256i(odd), 0xAA));
}
inline F32s fused_multiply_add(F32s a, F32s b, F32s c) { return _mm256_fmadd_ps(a, b, c); }
inline F64s fused_multiply_add(F64s a, F64s b, F64s c) { return _mm256_fmadd_pd(a, b, c); }
inline bool share_a_bit(U64s a, U64s b) { return _mm256_testz_si256(__m256i(a), __m256i(b)) == 0; }
#endif

#if defined(__AVX512IFMA__)
/// sum + bits 0 to 51 of the product of the low 52 bits of a and b.
inline U64s add_product_low52(U64s sum, U64s a, U64s b) {
  return U64s(_mm512_madd52lo_epu64(__m512i(sum), __m512i(a), __m512i(b)));
}
/// sum + bits 52 to 103 of that product.
inline U64s add_product_high52(U64s sum, U64s a, U64s b) {
  return U64s(_mm512_madd52hi_epu64(__m512i(sum), __m512i(a), __m512i(b)));
}
#endif

}  // namespace moduli::MODULI_ISA
#endif
