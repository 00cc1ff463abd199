// Several vector registers of 64-bit integers as one value, for PER_ISA sources.
#pragma once

#include <bit>
#include <cstdint>

#include "moduli/core/exact_doubles.hpp"
#include "platform/real_batch.hpp"

#if MODULI_HAS_VECTORS
namespace moduli::MODULI_ISA {

#if defined(__AVX512F__)
inline Mask is_less(U64s a, U64s b) { return _mm512_cmplt_epu64_mask(__m512i(a), __m512i(b)); }
inline Mask is_equal(U64s a, U64s b) { return _mm512_cmpeq_epu64_mask(__m512i(a), __m512i(b)); }
inline Mask is_unequal(U64s a, U64s b) { return _mm512_cmpneq_epu64_mask(__m512i(a), __m512i(b)); }
inline F64s real_of(U64s a) { return __builtin_convertvector(a, F64s); }
inline F64s real_of_signed(U64s a) { return __builtin_convertvector(I64s(a), F64s); }
inline F64s real_of_small(U64s a) { return real_of(a); }
inline U64s word_of_small(F64s a) { return U64s(__builtin_convertvector(a, I64s)); }
inline U64s load_halves(const void* from) {
  return U64s(_mm512_maskz_cvtepu32_epi64(0xFF, load<__m256i>(from)));
}
#else
inline Mask is_less(U64s a, U64s b) { return a < b; }
inline Mask is_equal(U64s a, U64s b) { return a == b; }
inline Mask is_unequal(U64s a, U64s b) { return a != b; }
// AVX2 converts no 64-bit integers, so they are laid into the low bits of 2^52 or 2^84.
inline F64s real_of_small(U64s a) { return F64s(a | 0x4330'0000'0000'0000) - 0x1p52; }
inline F64s real_of_halves(U64s a, std::uint64_t high_bits, double offset) {
  return (F64s(a >> 32 ^ high_bits) - offset) + F64s((a & 0xFFFF'FFFF) | 0x4330'0000'0000'0000);
}
inline F64s real_of(U64s a) { return real_of_halves(a, 0x4530'0000'0000'0000, 0x1p84 + 0x1p52); }
inline F64s real_of_signed(U64s a) {
  return real_of_halves(a, 0x4530'0000'8000'0000, 0x1p84 + 0x1p63 + 0x1p52);
}
inline U64s word_of_small(F64s a) { return U64s(a + detail::rounder) - detail::rounder_bits; }
inline U64s load_halves(const void* from) { return U64s(_mm256_cvtepu32_epi64(load<__m128i>(from))); }
#endif

inline constexpr int register_lanes = vector_bytes / 8;

template <int... I>
struct WordBatch : Registers<U64s, I...> {
  using Registers<U64s, I...>::Registers;
  using Reals = RealBatch<double, I...>;
  using Masks = MaskBatch<8, I...>;
  static constexpr int lanes = register_lanes * sizeof...(I);

  WordBatch() = default;
  MODULI_INLINE WordBatch(std::uint64_t x) : WordBatch((static_cast<void>(I), U64s{} + x)...) {}

  /// From words of 32 or 64 bits.
  template <class T>
  MODULI_INLINE static WordBatch from(const T* words) {
    return WordBatch((sizeof(T) == 4 ? load_halves(words + I * register_lanes)
                                     : load<U64s>(words + I * register_lanes))...);
  }
  template <class T>
  MODULI_INLINE void to(T* words) const {
    (store(words + I * register_lanes, __builtin_convertvector(this->at[I], Vector<T, register_lanes>)), ...);
  }

  MODULI_BATCH_OPERATOR(WordBatch, +)
  MODULI_BATCH_OPERATOR(WordBatch, -)
  MODULI_BATCH_OPERATOR(WordBatch, *)
  MODULI_BATCH_OPERATOR(WordBatch, &)
  MODULI_INLINE WordBatch operator<<(int bits) const { return WordBatch((this->at[I] << bits)...); }
  MODULI_INLINE WordBatch operator>>(int bits) const { return WordBatch((this->at[I] >> bits)...); }
  MODULI_INLINE friend Masks operator<(const WordBatch& a, const WordBatch& b) {
    return Masks(is_less(a.at[I], b.at[I])...);
  }
  MODULI_INLINE friend Masks operator==(const WordBatch& a, const WordBatch& b) {
    return Masks(is_equal(a.at[I], b.at[I])...);
  }
  MODULI_INLINE friend Masks operator!=(const WordBatch& a, const WordBatch& b) {
    return Masks(is_unequal(a.at[I], b.at[I])...);
  }
  MODULI_INLINE friend WordBatch choose(const Masks& mask, const WordBatch& a, const WordBatch& b) {
    return WordBatch(blend(mask.at[I], a.at[I], b.at[I])...);
  }
  MODULI_INLINE friend std::uint64_t all_bits(const WordBatch& a) {
    const U64s all = (a.at[I] | ...);
    std::uint64_t bits = 0;
    for (int lane = 0; lane < register_lanes; ++lane) bits |= all[lane];
    return bits;
  }

  /// Whether any lane of these is above the limit. AVX2 has no maximum of 64-bit lanes.
  template <class... Batches>
  MODULI_INLINE static bool any_above(std::uint64_t limit, const Batches&... batches) {
    if constexpr (vector_bytes == 32) {
      return any(((WordBatch(limit) < batches) || ...));
    } else {
      U64s most = U64s{};
      const auto take = [&](const WordBatch& x)
                            MODULI_INLINED { ((most = most < x.at[I] ? x.at[I] : most), ...); };
      (take(batches), ...);
      return MODULI_ISA::bits_of(is_less(U64s{} + limit, most)) != 0;
    }
  }

  /// The full products of the lanes' low 32 bits.
  [[nodiscard]] MODULI_INLINE WordBatch times_halves(const WordBatch& b) const {
    return WordBatch(mul_low_halves(this->at[I], b.at[I])...);
  }

#if defined(__AVX512IFMA__)
  [[nodiscard]] MODULI_INLINE WordBatch plus_low52(const WordBatch& a, const WordBatch& b) const {
    return WordBatch(add_product_low52(this->at[I], a.at[I], b.at[I])...);
  }
  [[nodiscard]] MODULI_INLINE WordBatch plus_high52(const WordBatch& a, const WordBatch& b) const {
    return WordBatch(add_product_high52(this->at[I], a.at[I], b.at[I])...);
  }
#endif

  /// For a signed number from -m to 2^64 - m - 1: the same plus m if it is negative.
  [[nodiscard]] MODULI_INLINE WordBatch lifted(const WordBatch& m) const {
    const WordBatch sum = *this + m;
    if constexpr (vector_bytes == 32) return choose(negative(), sum, *this);
    return WordBatch((sum.at[I] < this->at[I] ? sum.at[I] : this->at[I])...);
  }

  /// As a signed number.
  [[nodiscard]] MODULI_INLINE Masks negative() const { return Masks(is_negative(this->at[I])...); }
  [[nodiscard]] MODULI_INLINE Reals real() const { return Reals(real_of(this->at[I])...); }
  [[nodiscard]] MODULI_INLINE Reals signed_real() const { return Reals(real_of_signed(this->at[I])...); }
  /// Below 2^52.
  [[nodiscard]] MODULI_INLINE Reals small_real() const { return Reals(real_of_small(this->at[I])...); }
  /// From an integer within 2^51 of zero.
  MODULI_INLINE static WordBatch of_small(const Reals& x) { return WordBatch(word_of_small(x.at[I])...); }
  MODULI_INLINE static WordBatch bits_of(const Reals& x) { return WordBatch(U64s(x.at[I])...); }
};

}  // namespace moduli::MODULI_ISA
#endif
