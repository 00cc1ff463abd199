// Numbers modulo 2^p - 1 as plain 64-bit limbs, and as a transform's balanced digits.
#pragma once

#include <cstdint>
#include <span>

#include "moduli/core/weighted/digits.hpp"

namespace moduli::detail {

constexpr std::size_t limb_count(std::uint32_t exponent) { return (std::size_t{exponent} + 63) / 64; }

/// 64 bits from `position` on, with zeros past the end.
inline std::uint64_t bits_at(std::span<const std::uint64_t> limbs, std::uint64_t position) {
  const auto limb = [limbs](std::size_t i) { return i < limbs.size() ? limbs[i] : 0; };
  return static_cast<std::uint64_t>((u128{limb(position / 64 + 1)} << 64 | limb(position / 64)) >>
                                    position % 64);
}

/// The limbs become the least residue of their own value plus the addend.
void reduce_limbs(std::span<std::uint64_t> limbs, std::uint32_t exponent, std::int64_t addend);

namespace weighted {

/// What a step adds, in one word of the matrix, before the carries.
struct Addend {
  std::int64_t value;
  std::uint32_t row, word;
};

/// For value 2^bit.
inline Addend place_addend(const WordSizes& sizes, std::uint32_t rows, std::int64_t value,
                           std::uint64_t bit) {
  if (bit == 0) return {value, 0, 0};
  const std::uint64_t exponent = std::uint64_t{sizes.small_bits} * sizes.words + sizes.big_words;
  const auto word = static_cast<std::uint32_t>(bit * sizes.words / exponent);
  const std::uint64_t start = (word * exponent + sizes.words - 1) / sizes.words;
  const std::uint32_t width = sizes.words / rows;
  return {value << (bit - start), word / width, word % width};
}

/// Calls visit(row, word of the row, position, bits) for each word, in order.
template <class Visit>
void for_each_word(const WordSizes& sizes, std::uint32_t rows, const Visit& visit) {
  std::uint64_t position = 0;
  std::uint32_t phase = 0;
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t word = 0, width = sizes.words / rows; word < width; ++word) {
      const bool big = phase < sizes.big_words;
      const auto bits = static_cast<int>(sizes.small_bits + (big ? 1 : 0));
      visit(row, word, position, bits);
      position += bits;
      phase += (big ? sizes.words : 0) - sizes.big_words;
    }
  }
}

/// digit(row, word of the row) gives a reference to an integer or a double.
template <class Digit>
void limbs_to_digits(std::span<const std::uint64_t> limbs, const WordSizes& sizes, std::uint32_t rows,
                     const Digit& digit) {
  using Stored = std::remove_reference_t<decltype(digit(0, 0))>;
  std::int64_t carry = 0;
  for_each_word(sizes, rows, [&](std::uint32_t row, std::uint32_t word, std::uint64_t position, int bits) {
    const std::int64_t base = std::int64_t{1} << bits;
    const std::int64_t value = static_cast<std::int64_t>(bits_at(limbs, position) & (base - 1)) + carry;
    carry = value >= base / 2 ? 1 : 0;
    digit(row, word) = static_cast<Stored>(value - carry * base);
  });
  digit(0, 0) += static_cast<Stored>(carry);
}

/// The limbs must be zero.
template <class Digit>
void digits_to_limbs(const Digit& digit, const WordSizes& sizes, std::uint32_t rows,
                     std::span<std::uint64_t> limbs) {
  std::int64_t carry = 0;
  for_each_word(sizes, rows, [&](std::uint32_t row, std::uint32_t word, std::uint64_t position, int bits) {
    const std::int64_t value = static_cast<std::int64_t>(digit(row, word)) + carry;
    carry = value >> bits;
    const u128 placed = static_cast<u128>(value - (carry << bits)) << position % 64;
    limbs[position / 64] |= static_cast<std::uint64_t>(placed);
    if (placed >> 64 != 0) limbs[position / 64 + 1] |= static_cast<std::uint64_t>(placed >> 64);
  });
  reduce_limbs(limbs, sizes.small_bits * sizes.words + sizes.big_words, carry);
}

}  // namespace weighted
}  // namespace moduli::detail
