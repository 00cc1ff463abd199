// The transform of rows on the CPU, from the leaves of its tree down.
#pragma once

#include <cstring>

#include "ntt/cpu/tree.hpp"

namespace moduli::detail {

/// A leaf is done level by level.
template <class T>
class RowSchedule {
 public:
  explicit RowSchedule(const NttTree<T>& tree)
      : tree_(tree), kernels_(tree.kernels()), shape_(tree.shape()) {}

  /// Rows that fill a leaf, and so are best done together.
  [[nodiscard]] std::size_t rows_at_once() const {
    return std::max<std::size_t>(1, NttTree<T>::leaf_bytes / sizeof(T) >> tree_.levels());
  }

  /// At most rows_at_once() rows. Threads share only a long row.
  void run(const NttJob<T>& job, std::size_t rows, int workers) const {
    if (tree_.levels() < shape_.tile_levels) return run_short_rows(job, rows << tree_.levels());
    if (tree_.leaf_depth() == 0) return run_leaves(job, tree_.root(), rows);
    tree_.run(job, workers, tree_.leaf_depth(),
              [this](const NttJob<T>& leaf, const Node& node) { run_leaves(leaf, node, 1); });
  }

 private:
  using Node = typename NttTree<T>::Node;

  /// The blocks at some depth under `count` leaves that all have the same node.
  [[nodiscard]] Blocks<T> blocks_under(const Blocks<T>& leaves, const Subtrees<T>& twiddles,
                                       std::size_t depth) const {
    const int levels = tree_.first_level(depth) - tree_.first_level(tree_.leaf_depth());
    return {leaves.values,
            leaves.source,
            leaves.count << levels,
            depth == tree_.tile_depth() ? twiddles.tiles : twiddles.passes,
            leaves.node << levels,
            (std::size_t{1} << levels) - 1,
            depth == 0,
            twiddles.twist};
  }

  void run_leaves(const NttJob<T>& job, const Node& node, std::size_t count) const {
    const std::size_t top = tree_.leaf_depth();
    const std::size_t bottom = tree_.tile_depth();
    job.for_each_forward(top == 0, [&](T* values, const T* source) {
      Blocks<T> leaves{values, source, count, {}, node.index, 0, false};
      for (std::size_t depth = top; depth < bottom; ++depth, leaves.source = values) {
        kernels_.forward_pass(blocks_under(leaves, *node.forward, depth), tree_.levels_at(depth),
                              tree_.stride_at(depth), tree_.stride_at(depth));
      }
      kernels_.forward_tiles(blocks_under(leaves, *node.forward, bottom), false, 0, job.forward_form());
    });
    if (!job.inverse) return;
    const Blocks<T> leaves{job.values, job.other, count, {}, node.index, 0, false};
    Blocks<T> tiles = blocks_under(leaves, *node.inverse, bottom);
    // They are the first to read a long row, in bursts that the hardware does not foresee.
    if (tree_.has_branches() && job.other == nullptr) tiles.ahead = NttTree<T>::leaf_bytes / sizeof(T);
    kernels_.inverse_tiles(tiles, false, 0, job.form, tree_.scale_of(job));
    for (std::size_t depth = bottom; depth-- > top;) {
      kernels_.inverse_pass(blocks_under(leaves, *node.inverse, depth), tree_.levels_at(depth),
                            tree_.stride_at(depth), tree_.stride_at(depth), tree_.scale_of(job));
    }
  }

  void run_tiles_of_rows(const NttJob<T>& job, std::size_t count, bool small) const {
    const int levels = small ? shape_.small_tile_levels : shape_.tile_levels;
    const Node node = tree_.root().below(shape_.tile_levels - levels, 0);
    job.for_each_forward(true, [&](T* values, const T* source) {
      kernels_.forward_tiles({values, source, count, node.forward->tiles, node.index, 0, true}, small,
                             levels - tree_.levels(), job.forward_form());
    });
    if (!job.inverse) return;
    kernels_.inverse_tiles({job.values, job.other, count, node.inverse->tiles, node.index, 0, true}, small,
                           levels - tree_.levels(), job.form, tree_.scale_of(job));
  }

  /// Rows that do not fill a tile are done in a padded copy. `other` has room for the padding.
  void run_short_rows(NttJob<T> job, std::size_t words) const {
    const std::size_t tiles = words >> shape_.tile_levels;
    if (tiles > 0) run_tiles_of_rows(job, tiles, false);
    const std::size_t rest = words - (tiles << shape_.tile_levels);
    if (rest == 0) return;
    job = job.at(words - rest);
    const bool small = rest <= std::size_t{1} << shape_.small_tile_levels;
    const std::size_t size = std::size_t{1} << (small ? shape_.small_tile_levels : shape_.tile_levels);
    if (rest == size) return run_tiles_of_rows(job, 1, small);

    const auto pad = [&](T* to, const T* from) {
      std::memmove(to, from, rest * sizeof(T));
      std::fill(to + rest, to + size, 0);
    };
    alignas(64) T padded[NttKernels<T>::max_tile];
    T* const values = job.values;
    if (job.other_source != nullptr) {
      pad(job.other, job.other_source);
      job.other_source = job.other;
    }
    pad(padded, values);
    job.values = padded;
    if (job.source != nullptr) job.source = padded;
    if (job.other == values) job.other = padded;
    run_tiles_of_rows(job, 1, small);
    std::memcpy(values, padded, rest * sizeof(T));
  }

  const NttTree<T>& tree_;
  const NttKernels<T>& kernels_;
  typename NttKernels<T>::Shape shape_;
};

}  // namespace moduli::detail
