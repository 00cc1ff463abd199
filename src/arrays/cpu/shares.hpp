// Shares a space's indices among the threads.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "arrays/job.hpp"
#include "moduli/runtime.hpp"
#include "platform/threads.hpp"

namespace moduli::detail::cpu {

/// Calls range(first, end) until every index has been in one. They come in order, `share` at a time, unless
/// one of `tiled` has its neighbours in memory along the second axis, as a transposed array does. Then they
/// come in tiles, whose rows share that array's cache lines.
template <class Range>
void share_out(const Space& space, std::span<const Access> tiled, std::size_t share, const Range& range) {
  constexpr std::size_t tile_rows = 32;
  constexpr std::size_t tile_columns = 256;
  constexpr std::size_t task_columns = 8 * tile_columns;
  const auto crosses_rows = [](const Access& access) {
    return std::abs(access.strides[0]) >= 64 && std::abs(access.strides[1]) < 64;
  };
  const std::size_t length = space.sizes[0];
  if (space.axes == 1 || length < 2 * tile_columns || std::ranges::none_of(tiled, crosses_rows)) {
    return parallel_for((space.count + share - 1) / share, threads(), [&](std::size_t task, int /*worker*/) {
      range(task * share, std::min(space.count, (task + 1) * share));
    });
  }
  const std::size_t rows = space.count / length;
  const std::size_t across = (length + task_columns - 1) / task_columns;
  parallel_for((rows + tile_rows - 1) / tile_rows * across, threads(), [&](std::size_t task, int /*worker*/) {
    const std::size_t top = task / across * tile_rows;
    const std::size_t end = std::min(length, (task % across + 1) * task_columns);
    for (std::size_t column = task % across * task_columns; column < end; column += tile_columns) {
      for (std::size_t row = top; row < std::min(rows, top + tile_rows); ++row) {
        range(row * length + column, row * length + std::min(end, column + tile_columns));
      }
    }
  });
}

}  // namespace moduli::detail::cpu
