#include "mersenne/shape.hpp"

#include <algorithm>

#include "moduli/core/weighted/leaves.hpp"

namespace moduli::detail::weighted {
namespace {

// Largest first, so that the stage with no twiddles is the one that would have had the most.
std::vector<std::uint32_t> radices_of(std::uint32_t points) {
  std::vector<std::uint32_t> radices;
  for (const std::uint32_t radix : {13, 11, 7, 5, 3, 8, 4, 2}) {
    for (; points % radix == 0; points /= radix) radices.push_back(radix);
  }
  return radices;
}

// `blocks` counts the tree's blocks above these stages, and `twiddles` the table's entries so far.
Stages lay_out(std::uint32_t points, const std::vector<std::uint32_t>& radices, std::uint32_t blocks,
               std::uint32_t& twiddles) {
  Stages stages{.points = points};
  for (const std::uint32_t radix : radices) {
    points /= radix;
    stages.at[stages.count++] = {radix, points, twiddles};
    twiddles += blocks * (radix - 1);
    blocks *= radix;
  }
  return stages;
}

}  // namespace

Shape make_shape(std::uint32_t rows, std::uint32_t lines_per_row, std::uint32_t line_points, SmallRadix small,
                 std::uint32_t root) {
  Shape shape;
  // A column ends with radix 8, as a line does with its leaves: every other stride is a multiple of 8.
  std::vector<std::uint32_t> column = radices_of(rows / 8 / root);
  if (root != 1) {
    column.push_back(root);
    std::reverse(column.begin(), column.end());
  }
  column.push_back(8);
  shape.column = lay_out(rows, column, 1, shape.shared_twiddles);
  shape.middle = lay_out(lines_per_row, radices_of(lines_per_row), rows, shape.shared_twiddles);
  std::vector<std::uint32_t> line = radices_of(line_points / leaf_radix);
  std::reverse(line.begin(), line.end());
  if (small == SmallRadix::second && line.size() > 1) std::swap(line[0], line[1]);
  shape.line = lay_out(line_points, line, 1, shape.line_twiddles);
  return shape;
}

}  // namespace moduli::detail::weighted
