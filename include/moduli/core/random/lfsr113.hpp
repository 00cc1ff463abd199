// L'Ecuyer's combination of four shift registers. Its members mean what they do in mrg.hpp.
#pragma once

#include "moduli/core/word.hpp"

namespace moduli::detail {

/// A word holds 32 bits of a sequence with b(n + K) = b(n + Q) ^ b(n), earliest on top. A step moves on by S.
/// A leap of n bits is x^n modulo x^K + x^Q + 1.
template <int K, int Q, int S>
struct ShiftRegister {
  static constexpr std::uint32_t state_bits = ~std::uint32_t{0} << (32 - K);

  template <class Words>
  MODULI_INLINE static constexpr Words stepped(Words word) {
    return (word & state_bits) << S ^ (word << Q ^ word) >> (K - S);
  }

  MODULI_FN static constexpr std::uint32_t one_step(bool back) {
    const std::uint32_t one_bit = back ? 1U << (K - 1) | 1U << (Q - 1) : 2;
    std::uint32_t leap = 1;
    for (int i = 0; i < S; ++i) leap = compose(leap, one_bit);
    return leap;
  }

  MODULI_FN static constexpr std::uint32_t compose(std::uint32_t a, std::uint32_t b) {
    std::uint64_t product = 0;
    for (int i = 0; i < K; ++i) product ^= std::uint64_t{a & 1U << i} * b;
    for (std::uint64_t high = product >> K; high != 0; high = product >> K)
      product ^= high << K ^ high << Q ^ high;
    return static_cast<std::uint32_t>(product);
  }

  MODULI_INLINE static constexpr std::uint32_t leapt(std::uint32_t word, std::uint32_t leap) {
    if (leap == 1) return word;  // With the bits that do not count.
    const std::uint64_t known = std::uint64_t{word & state_bits} << 32;
    std::uint64_t sequence = known;
    MODULI_UNROLL
    for (int right = K; right < 31 + K; right += K - Q) sequence = known | (sequence << Q ^ sequence) >> K;
    std::uint32_t sum = 0;
    MODULI_UNROLL
    for (int i = 0; i < K; ++i)
      sum ^= static_cast<std::uint32_t>(sequence >> (32 - i)) & (0 - (leap >> i & 1));
    return sum;
  }
};

template <class... Registers>
struct ShiftRegisters {
  static constexpr int max_words = sizeof...(Registers);
  struct Leap {
    std::uint32_t at[max_words];
  };

  /// Steps the registers, which may be vectors, and returns the draw.
  template <class Words>
  MODULI_INLINE static constexpr Words step(Words* words) {
    Words sum{};
    ((sum ^= * words = Registers::stepped(*words), ++words), ...);
    return sum;
  }

  MODULI_FN static constexpr Leap no_steps() { return {{(static_cast<void>(Registers{}), 1U)...}}; }
  MODULI_FN static constexpr Leap one_step(bool back) { return {{Registers::one_step(back)...}}; }
  MODULI_FN static constexpr Leap compose(const Leap& a, const Leap& b) {
    int i = -1;
    return {{(++i, Registers::compose(a.at[i], b.at[i]))...}};
  }
  MODULI_INLINE static constexpr void leap_words(std::uint32_t* words, const Leap& leap) {
    int i = 0;
    ((words[i] = Registers::leapt(words[i], leap.at[i]), ++i), ...);
  }
  MODULI_FN static constexpr std::int64_t least_word(int i) {
    const std::uint32_t least[] = {0 - Registers::state_bits...};
    return least[i];
  }
};

struct Lfsr113Engine : ShiftRegisters<ShiftRegister<31, 6, 18>, ShiftRegister<29, 2, 2>,
                                      ShiftRegister<28, 13, 7>, ShiftRegister<25, 3, 13>> {
  static constexpr const char* name = "lfsr113";
  static constexpr int stream_bits = 90, substream_bits = 55;
  static constexpr std::uint64_t streams = 1 << 23;
  static constexpr std::uint32_t least_raw = 0;
  static constexpr std::uint64_t radix = std::uint64_t{1} << 32;

  std::uint32_t z[max_words] = {987654321, 987654321, 987654321, 987654321};

  MODULI_INLINE constexpr std::uint32_t next() { return step(z); }
  MODULI_INLINE constexpr void apply(const Leap& leap) { leap_words(z, leap); }

  /// raw / (2^32 + 1), by three terms of its series, which round as the whole does. A raw 0 counts as 1/2.
  template <class V>
  MODULI_INLINE static constexpr V unit_double(const V& raw) {
    const V positive = larger(raw, V(0.5));
    return V::fma(positive, 0x1p-32 - 0x1p-64, positive * 0x1p-96);
  }
  template <class V>
  MODULI_INLINE static constexpr V unit_float(const V& raw) {
    return larger(raw, V(0.5)) * 2.3283063e-10;
  }

  [[nodiscard]] MODULI_FN constexpr int word_count() const { return max_words; }
  [[nodiscard]] MODULI_FN constexpr std::uint32_t word(int i) const { return z[i]; }
  /// The other bits never reach a draw.
  [[nodiscard]] MODULI_FN constexpr std::uint32_t significant_word(int i) const {
    return z[i] & -least_word(i);
  }

  MODULI_FN constexpr const char* set_words(const std::int64_t* words, std::size_t count) {
    if (count != max_words) return "an LFSR113 state has 4 words";
    for (int i = 0; i < max_words; ++i) {
      if (words[i] < least_word(i) || words[i] >= word_limit(i)) {
        return "an LFSR113 state's words must be at least 2, 8, 16 and 128, and below 2^32";
      }
      z[i] = static_cast<std::uint32_t>(words[i]);
    }
    return nullptr;
  }
  MODULI_FN static constexpr std::int64_t word_limit(int /*i*/) { return radix; }
};

}  // namespace moduli::detail
