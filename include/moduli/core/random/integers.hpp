// Integers in a range, from raw draws.
#pragma once

#include "moduli/core/floating/single.hpp"
#include "moduli/core/optional.hpp"
#include "moduli/core/reduction.hpp"

namespace moduli::detail {

/// The integers from `low` on, modulo 2^64. A fixed number of draws are the digits of a number, which is
/// reduced modulo the width. The least `excess` numbers would make that uneven, and are rejected.
struct IntegerRange {
  std::uint64_t low = 0;
  std::uint64_t width = 1;  ///< 0 stands for 2^64.
  std::uint64_t reciprocal = 0;
  std::uint64_t excess = 0;
  int draws = 1;

  /// As few draws as make a rejection rarer than 1 in 2^20. Three always do.
  MODULI_INLINE static constexpr IntegerRange of(i128 low, i128 high, std::uint64_t radix) {
    const auto width = static_cast<std::uint64_t>(high - low);
    IntegerRange range{static_cast<std::uint64_t>(low), width, width == 0 ? 0 : UINT64_MAX / width};
    for (u128 numbers = radix;; numbers *= radix, ++range.draws) {
      range.excess = range.reduce(numbers);
      if (u128{range.excess} << 20 < numbers) return range;
    }
  }

  /// Below 2^96.
  [[nodiscard]] MODULI_INLINE constexpr std::uint64_t reduce(u128 number) const {
    const auto [high, rest] = halves(number);
    if (width == 0) return rest;
    return high == 0 ? reduce_word(rest, width, reciprocal)
                     : divide<std::uint64_t>({high < width ? high : high % width, rest}, width).remainder;
  }
};

/// The number whose digits are the draws raw(0), raw(1) and so on. Two fit a word.
template <class Engine, class Raw>
MODULI_INLINE constexpr u128 number_of_draws(int draws, const Raw& raw) {
  std::uint64_t number = raw(0) - Engine::least_raw;
  if (draws > 1) number = number * Engine::radix + (raw(1) - Engine::least_raw);
  return draws > 2 ? u128{number} * Engine::radix + (raw(2) - Engine::least_raw) : number;
}

/// Throws unless low is below high, and those between are from `least` to `most`.
MODULI_INLINE constexpr void require_range(i128 low, i128 high, i128 least, i128 most) {
  if (low >= high) fail<std::invalid_argument>("the range of integers is empty: make high larger than low");
  if (low < least || high - 1 > most) {
    fail<std::invalid_argument>(
        "the range of integers does not fit their type: use a wider type, or a narrower range");
  }
}

/// An integer of any type. One that is past every range stays so.
template <Integer I>
MODULI_INLINE constexpr i128 bound_of(I x) {
  return !is_negative(x) && u128{magnitude(x)} >> 127 != 0 ? i128{1} << 126 : static_cast<i128>(x);
}

/// clRNG's low + trunc(width u), with `high` included. A float's width may round up, and the result pass it.
template <FloatingType T>
MODULI_INLINE constexpr int scaled_integer(int low, int high, T unit) {
  const std::int64_t last = std::int64_t{high} - low;
  const auto offset = static_cast<std::int64_t>(static_cast<T>(last + 1) * unit);
  return static_cast<int>(low + (offset < last ? offset : last));
}

}  // namespace moduli::detail
