// Reduces a large angle by the bits of 1 / (2 pi) that its exponent selects (Payne and Hanek's method).
#pragma once

#include "moduli/core/floating/format.hpp"

namespace moduli::detail {

/// The bits of 1 / (2 pi), after one word of zeros, highest first.
template <int Count>
struct InverseTurn {
  using Word = unsigned long long;
  Word words[Count] = {};

  /// Ramanujan's sum of C(2n, n)^3 (42n + 5) / 2^(12n + 5), by Horner's rule. A term is 6 bits below the
  /// last.
  MODULI_FN constexpr InverseTurn() {
    constexpr int digit_bits = 24;
    constexpr int length = 64 * Count / digit_bits + 2;
    Word digits[length] = {};  // The first is the whole part. They may exceed their bits.
    for (Word n = 4 * length; n-- > 0;) {
      const Word numerator = (2 * n + 1) * (2 * n + 1) * (2 * n + 1);
      const Word denominator = 512 * (n + 1) * (n + 1) * (n + 1);
      Word rest = 0;
      for (Word i = 0; i < length - n / 4; ++i) {
        rest = (rest << digit_bits) + digits[i] * numerator;
        digits[i] = rest / denominator;
        rest %= denominator;
      }
      digits[0] += 42 * n + 5;
    }
    for (int i = length - 1; i > 0; --i) digits[i - 1] += digits[i] >> digit_bits;
    for (int bit = 64; bit < 64 * Count; ++bit) {
      const int place = bit - 64 + digit_bits - 5;
      words[bit / 64] =
          words[bit / 64] << 1 | (digits[place / digit_bits] >> (digit_bits - 1 - place % digit_bits) & 1);
    }
  }
};

/// A template, so that only a program that reduces angles spends time on compiling it.
template <class T>
inline constexpr InverseTurn<(Format<T>::max_exponent - Format<T>::digits + 1) / 64 + 5> inverse_turn;

struct FarTurns {
  using Word = unsigned long long;

  /// For |x| from 4 up. Within 0.51 ULP.
  template <class T>
  MODULI_INLINE static constexpr T apply(T x) {
    using Bits = typename Format<T>::Bits;
    constexpr int point = Format<T>::digits - 1;
    constexpr int bias = Format<T>::max_exponent;
    const Bits bits = __builtin_bit_cast(Bits, x);
    const int exponent = static_cast<int>(bits << 1 >> (point + 1)) - bias;
    if (exponent > bias) return Format<T>::nan;
    const Word significand = (bits & ((Bits{1} << point) - 1)) | Bits{1} << point;

    // The earlier bits give whole turns. The later ones add less than 2^-139 of a turn.
    const Word* table = table_for<T>();
    const unsigned first = exponent - point + 64;
    Word window[3] = {};
    MODULI_UNROLL
    for (unsigned i = 0; i < 3; ++i) {
      window[i] = shifted(table[first / 64 + i], table[first / 64 + i + 1], first % 64);
    }
    const Word middle = significand * window[1];
    Word low = middle + high_word(significand, window[2]);
    Word high = significand * window[0] + high_word(significand, window[1]) + (low < middle ? 1 : 0);

    // No double is within 2^-62 of a turn from a whole number of them, so 66 bits remain.
    const Word past_half = 0 - (high >> 63);
    high ^= past_half;
    low ^= past_half;
    const unsigned lead = 63 + bias - (__builtin_bit_cast(Bits, real_of<T>(high)) >> point);
    constexpr Word turn = 0x6487'ED51'10B4'611A;  // 2 pi 2^60
    const Bits sign = (bits ^ static_cast<Bits>(past_half)) & ~(~Bits{0} >> 1);
    const Bits magnitude = __builtin_bit_cast(Bits, real_of<T>(high_word(shifted(high, low, lead), turn)));
    return __builtin_bit_cast(T, sign | (magnitude - (Bits{60 + lead} << point)));
  }

 private:
#if MODULI_IN_KERNEL
  /// A kernel cannot read the host's.
  template <class T>
  MODULI_INLINE static const Word* table_for() {
    static constexpr auto table = inverse_turn<T>;
    return table.words;
  }
#else
  template <class T>
  MODULI_INLINE static constexpr const Word* table_for() {
    return inverse_turn<T>.words;
  }
#endif

  MODULI_INLINE static constexpr Word shifted(Word high, Word low, unsigned count) {
    return high << count | low >> 1 >> (63 - count);
  }

  /// Below 2^63.
  template <class T>
  MODULI_INLINE static constexpr T real_of(Word word) {
    return static_cast<T>(static_cast<long long>(word));
  }

  MODULI_INLINE static constexpr Word high_word(Word a, Word b) {
#if defined(__CUDACC_RTC__)
    return __umul64hi(a, b);  // It has 128-bit integers only on request.
#else
    return static_cast<Word>(u128{a} * b >> 64);
#endif
  }
};

}  // namespace moduli::detail
