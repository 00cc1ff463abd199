// The transform of a matrix's columns on the CPU.
#pragma once

#include "ntt/cpu/moves.hpp"
#include "ntt/cpu/rows.hpp"

namespace moduli::detail {

/// A pass does not mind that a value is a line of words. The tiles' levels do, so a few columns at a time go
/// through the first cache as rows.
template <class T>
class ColumnSchedule {
 public:
  ColumnSchedule(const NttTree<T>& tree, Isa set)
      : tree_(tree),
        rows_(tree),
        height_(std::size_t{1} << std::min(tree.levels(), tree.shape().tile_levels)),
        strip_(room_words / height_),
        set_(set) {}

  /// Several matrices fit a leaf together. The job is no product.
  void run(const NttJob<T>& job, std::size_t matrices, int workers) const {
    if (tree_.tile_depth() == 0) return run_tiles(job, tree_.root(), matrices, workers);
    const auto tiles = [&](const NttJob<T>& part, const Node& node) { run_tiles(part, node, 1, workers); };
    for (std::size_t i = 0; i < matrices; ++i) {
      tree_.run(job.at(i << tree_.levels()), workers, tree_.tile_depth(), tiles);
    }
  }

 private:
  using Node = typename NttTree<T>::Node;
  static constexpr std::size_t room_words = NttTree<T>::leaf_bytes / sizeof(T);

  /// Of blocks that are one tile high, or whole matrices no higher.
  void run_tiles(const NttJob<T>& job, const Node& node, std::size_t blocks, int workers) const {
    parallel_for((job.width + strip_ - 1) / strip_, workers, [&](std::size_t strip, int /*worker*/) {
      alignas(64) T room[room_words];
      const std::size_t columns = std::min(strip_, job.width - strip * strip_);
      const auto lines = [&](std::size_t block) { return job.at(block * height_).values + strip * strip_; };
      for (std::size_t i = 0; i < blocks; ++i) {
        MODULI_DISPATCH(
            set_, transpose(room + i * columns * height_, height_, lines(i), job.width, height_, columns));
      }
      run_as_rows(job, node, room, blocks * columns);
      for (std::size_t i = 0; i < blocks; ++i) {
        MODULI_DISPATCH(
            set_, transpose(lines(i), job.width, room + i * columns * height_, height_, columns, height_));
      }
    });
  }

  void run_as_rows(const NttJob<T>& job, const Node& node, T* rows, std::size_t count) const {
    if (tree_.tile_depth() == 0) {
      rows_.run(
          {.values = rows, .source = job.inverse ? nullptr : rows, .inverse = job.inverse, .form = job.form},
          count, 1);
    } else if (job.inverse) {
      tree_.kernels().inverse_tiles(
          {rows, nullptr, count, node.inverse->tiles, node.index, 0, false, node.inverse->twist}, false, 0,
          job.form, tree_.scale_of(job));
    } else {
      tree_.kernels().forward_tiles(
          {rows, rows, count, node.forward->tiles, node.index, 0, false, node.forward->twist}, false, 0,
          job.form);
    }
  }

  const NttTree<T>& tree_;
  RowSchedule<T> rows_;
  std::size_t height_;
  std::size_t strip_;  // The columns that fill the room.
  Isa set_;
};

}  // namespace moduli::detail
