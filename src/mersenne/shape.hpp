// How a transform's points are divided among its passes.
#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include "moduli/core/config.hpp"

namespace moduli::detail::weighted {

struct Stage {
  std::uint32_t radix;
  std::uint32_t stride;         // Points between a butterfly's inputs, in its pass's own array.
  std::uint32_t first_twiddle;  // In its pass's table, where each block has radix - 1 entries.
};

struct Stages {
  static constexpr int limit = 8;
  int count = 0;
  std::uint32_t points = 1;  // The product of the radices, with the leaves' in a line.
  Stage at[limit] = {};
};

/// A point holds two adjacent words. In order, the points fill a matrix row by row.
/// The column pass transforms each column, and does the weights and carries on either side of that.
/// The middle stages, if any, split each row into lines. The line pass transforms, squares and restores
/// each line together with its mirror.
struct Shape {
  Stages column;
  Stages middle;
  Stages line;
  std::uint32_t shared_twiddles = 0;  // Of the column and middle stages, which have one table.
  std::uint32_t line_twiddles = 0;    // Of each pair of lines.

  [[nodiscard]] MODULI_FN std::uint32_t rows() const { return column.points; }
  [[nodiscard]] MODULI_FN std::uint32_t columns() const { return middle.points * line.points; }
  [[nodiscard]] MODULI_FN std::uint32_t lines() const { return column.points * middle.points; }
  /// Two lines are their own mirrors.
  [[nodiscard]] MODULI_FN std::uint32_t pairs() const { return lines() / 2 + 1; }
  [[nodiscard]] MODULI_FN std::uint32_t points() const { return rows() * columns(); }
};

/// Where a line has its stage of radix 2 or 4. Last, it would have the largest table.
enum class SmallRadix { first, second };

/// `rows` is at least 16: 8 times a power of two times an odd number. `lines_per_row` is a power of 8, and
/// `line_points` a power of two from 16. Odd radices come first. A GPU needs the strides below the first two
/// to be powers of two. A `root` from 2 to 15 is the first radix, and has all of the odd number.
Shape make_shape(std::uint32_t rows, std::uint32_t lines_per_row, std::uint32_t line_points,
                 SmallRadix small = SmallRadix::first, std::uint32_t root = 1);

/// Calls body(std::integral_constant<int, radix>), for a radix in the list.
template <int... Radices, class Body>
MODULI_INLINE void with_radix(std::uint32_t radix, const Body& body) {
  static_cast<void>(((radix == Radices && (body(std::integral_constant<int, Radices>{}), true)) || ...));
}

// The radices that make_shape uses.
template <class System, class Body>
MODULI_INLINE void with_root_radix(std::uint32_t radix, const Body& body) {
  with_radix<8, 4, 2, 3, 5, 7>(radix, body);
  if constexpr (System::largest_radix > 7) with_radix<11, 13>(radix, body);
}
#define MODULI_COLUMN_RADICES 8, 4, 2, 3
#define MODULI_LINE_RADICES 8, 4, 2

}  // namespace moduli::detail::weighted
