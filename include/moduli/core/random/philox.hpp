// Salmon, Moraes, Dror and Shaw's Philox-4x32-10, in clRNG's order. Its members mean what they do in mrg.hpp.
#pragma once

#include "moduli/core/wide.hpp"

namespace moduli::detail {

struct PhiloxEngine {
  /// A number of draws, modulo the period of 2^130.
  struct Leap {
    u128 blocks;
    std::uint32_t draws;
  };
  static constexpr const char* name = "philox";
  static constexpr int max_words = 7;
  static constexpr int stream_bits = 102, substream_bits = 66;
  static constexpr std::uint64_t streams = 1 << 28;
  static constexpr std::uint32_t least_raw = 0;
  static constexpr std::uint64_t radix = std::uint64_t{1} << 32;

  std::uint32_t counter[4] = {1, 0, 0, 0};
  std::uint32_t index = 0;
  std::uint32_t key[2] = {0, 0};

  /// Turns a counter into its block, of which the last word is drawn first. Vectors name their lanes as L.
  template <class L = void, class Words>
  MODULI_INLINE static constexpr void scramble(Words (&words)[4], const std::uint32_t (&key)[2]) {
    MODULI_UNROLL
    for (std::uint32_t round = 0; round < 10; ++round) {
      const Words first = multiply<L>(words[0], 0xD251'1F53);
      const Words second = multiply<L>(words[2], 0xCD9E'8D57);
      const Words low = words[0];
      words[0] = second ^ words[1] ^ (key[0] + round * 0x9E37'79B9);
      words[1] = words[2];
      words[2] = first ^ words[3] ^ (key[1] + round * 0xBB67'AE85);
      words[3] = low;
    }
  }

  MODULI_INLINE constexpr std::uint32_t next() {
    if (!is_dealt_) {
      MODULI_UNROLL
      for (int i = 0; i < 4; ++i) block_[i] = counter[i];
      scramble(block_, key);
      is_dealt_ = true;
    }
    // Choices, since an index would take a GPU's block out of its registers.
    const std::uint32_t draw =
        index < 2 ? (index == 0 ? block_[3] : block_[2]) : (index == 2 ? block_[1] : block_[0]);
    if (++index == 4) apply({0, 0});
    return draw;
  }

  template <class V>
  MODULI_INLINE static constexpr V unit_double(const V& raw) {
    return V::fma(raw, 0x1p-32, 0x1p-33);
  }
  /// The last 134 draws would round to 1.
  template <class V>
  MODULI_INLINE static constexpr V unit_float(const V& raw) {
    return smaller((raw + 0.5) * 2.32830644e-10, V(1 - 0x1p-24));
  }

  MODULI_FN static constexpr Leap no_steps() { return {0, 0}; }
  MODULI_FN static constexpr Leap one_step(bool back) { return back ? Leap{~u128{0}, 3} : Leap{0, 1}; }
  MODULI_INLINE static constexpr Leap compose(const Leap& a, const Leap& b) {
    return {a.blocks + b.blocks + (a.draws + b.draws) / 4, (a.draws + b.draws) % 4};
  }
  MODULI_INLINE constexpr void apply(const Leap& leap) {
    const u128 here =
        joined({std::uint64_t{counter[3]} << 32 | counter[2], std::uint64_t{counter[1]} << 32 | counter[0]});
    const Leap there = compose({here, index}, leap);
    MODULI_UNROLL
    for (int i = 0; i < 4; ++i) counter[i] = static_cast<std::uint32_t>(there.blocks >> 32 * i);
    index = there.draws;
    is_dealt_ = false;
  }

  /// A key of 0 is left out, as in clRNG's states.
  [[nodiscard]] MODULI_FN constexpr int word_count() const { return (key[0] | key[1]) == 0 ? 5 : max_words; }
  [[nodiscard]] MODULI_FN constexpr std::uint32_t word(int i) const {
    return i < 4 ? counter[i] : i == 4 ? index : key[i - 5];
  }
  [[nodiscard]] MODULI_FN constexpr std::uint32_t significant_word(int i) const { return word(i); }

  MODULI_FN constexpr const char* set_words(const std::int64_t* words, std::size_t count) {
    if (count != 5 && count != max_words)
      return "a Philox state has 4 counter words and an index, and then may have 2 key words";
    for (std::size_t i = 0; i < count; ++i) {
      if (words[i] >> 32 != 0) return "a Philox state's words must be from 0 to 2^32 - 1";
      (i < 4 ? counter[i] : i == 4 ? index : key[i - 5]) = static_cast<std::uint32_t>(words[i]);
    }
    return index < 4 ? nullptr : "a Philox state's index, its fifth word, must be below 4";
  }

 private:
  /// Leaves the product's low half in x, and returns the high one.
  template <class L, class Words>
  MODULI_INLINE static constexpr Words multiply(Words& x, std::uint32_t factor) {
    if constexpr (Word<Words>) {
      const Wide<Words> product = mul_wide(x, factor);
      x = product.low;
      return product.high;
    } else {
      const Words high = L::mul_high(x, L::splat(factor));
      x *= factor;
      return high;
    }
  }

  std::uint32_t block_[4] = {};
  bool is_dealt_ = false;
};

}  // namespace moduli::detail
