// Shares the rows of a batch among threads.
#pragma once

#include <algorithm>

#include "moduli/runtime.hpp"
#include "platform/threads.hpp"

namespace moduli::detail {

/// A batch, cut into groups of rows. Threads take a group each, or else all join in each long row.
class Batch {
 public:
  Batch(std::size_t rows, std::size_t row_bytes, std::size_t rows_at_once)
      : rows_(rows), group_(rows_at_once) {
    if (rows * row_bytes < 2 * bytes_a_worker) return;
    const auto workers_for = [](std::size_t bytes) {
      return static_cast<int>(std::clamp<std::size_t>(bytes / bytes_a_worker, 1, threads()));
    };
    across_rows_ = static_cast<int>(std::min<std::size_t>(rows, workers_for(rows * row_bytes)));
    // Whole rows cost least to share, unless they are too few to come out even.
    const int in_row = workers_for(row_bytes);
    if (in_row > across_rows_ ||
        (in_row == across_rows_ && rows < 8U * across_rows_ && rows % across_rows_ != 0)) {
      in_row_ = in_row;
      across_rows_ = 1;
    }
  }

  [[nodiscard]] int workers_across_rows() const { return across_rows_; }
  [[nodiscard]] int workers_in_row() const { return in_row_; }
  [[nodiscard]] std::size_t largest_group() const { return std::min(rows_, group_); }

  /// Calls body(first row, rows, worker) for each group.
  template <class Body>
  void for_each_group(const Body& body) const {
    if (rows_ <= group_) return body(0, rows_, 0);
    parallel_for((rows_ + group_ - 1) / group_, across_rows_, [&](std::size_t group, int worker) {
      body(group * group_, std::min(group_, rows_ - group * group_), worker);
    });
  }

 private:
  // About 15 us of work, a few times the cost of calling a thread and moving the values to its cache.
  static constexpr std::size_t bytes_a_worker = 128 << 10;

  std::size_t rows_;
  std::size_t group_;
  int across_rows_ = 1;
  int in_row_ = 1;
};

}  // namespace moduli::detail
