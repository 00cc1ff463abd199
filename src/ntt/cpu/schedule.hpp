// The order in which a transform on the CPU visits its values.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

#include "ntt/backend.hpp"
#include "ntt/cpu/twiddles.hpp"
#include "platform/threads.hpp"

namespace moduli::detail {

/// A forward transform, an inverse, or both with a product between them.
template <class T>
struct NttJob {
  T* values;
  const T* source = nullptr;        ///< If set, `values` get its forward transform.
  T* other = nullptr;               ///< If set, the other factor's transform, in the form for a product.
  const T* other_source = nullptr;  ///< If set, `other` gets its forward transform.
  bool inverse = false;

  [[nodiscard]] NttJob at(std::size_t offset) const {
    const auto moved = [offset](auto* pointer) { return pointer == nullptr ? nullptr : pointer + offset; };
    return {moved(values), moved(source), moved(other), moved(other_source), inverse};
  }
};

/// Depth first: a pass splits a block, and each part is finished, product and inverse included, while it is
/// in the cache. A leaf fits the first cache, and is done level by level.
template <class T>
class NttSchedule {
 public:
  NttSchedule(const NttSpec<T>& spec, const NttKernels<T>* kernels)
      : kernels_(kernels),
        shape_(kernels->shape()),
        prime_(spec.prime),
        levels_(std::countr_zero(spec.length)),
        passes_(split_into_passes()),
        leaf_depth_(find_leaf_depth()),
        forward_(*kernels, prime_, levels_, spec.root, spec.shift, computed_levels()),
        inverse_(*kernels, prime_, levels_, *prime_.inverse(spec.root), *prime_.inverse(spec.shift),
                 computed_levels()),
        scales_{make_scale(spec, 1), make_scale(spec, shape_.product_divisor)} {}

  /// Rows that fill a leaf, and so are best done together.
  [[nodiscard]] std::size_t rows_at_once() const {
    return std::max<std::size_t>(1, leaf_bytes / sizeof(T) >> levels_);
  }

  /// At most rows_at_once() rows. Threads share only a long row.
  void run(const NttJob<T>& job, std::size_t rows, int workers) const {
    if (levels_ < shape_.tile_levels) return run_short_rows(job, rows << levels_);
    if (leaf_depth_ == 0) return run_leaves(job, forward_.heap(), inverse_.heap(), 1, rows);
    if (workers == 1) return descend(job, 0, 1);

    // The first passes are shared out by columns, until there are blocks enough to balance the load.
    std::size_t depth = 1;
    while (depth < leaf_depth_ && blocks_at(depth) < tasks_a_worker * workers) ++depth;
    for (std::size_t i = 0; i < depth; ++i) share_pass(job, i, workers, &NttSchedule::forward_pass);
    parallel_for(blocks_at(depth), workers, [&](std::size_t block, int /*worker*/) {
      descend(job.at(block << levels_below(depth)), depth, blocks_at(depth) + block);
    });
    for (std::size_t i = depth; i-- > 0;) share_pass(job, i, workers, &NttSchedule::inverse_pass);
  }

 private:
  // With its twiddles, which are twice as much, a leaf is about the size of the first cache.
  static constexpr std::size_t leaf_bytes = 16 << 10;
  static constexpr int max_leaf_levels = std::countr_zero(leaf_bytes / sizeof(T));
  // Longer transforms make the twiddles of each leaf as they go.
  static constexpr int max_stored_levels = 19;
  static constexpr std::size_t tasks_a_worker = 4;

  struct Pass {
    int first_level;
    int levels;
  };
  using PassFunction = void (NttSchedule::*)(const NttJob<T>&, std::size_t, std::size_t, std::size_t) const;

  /// The widest passes come first, where memory is slowest. The last entry stands for the tiles.
  [[nodiscard]] std::vector<Pass> split_into_passes() const {
    std::vector<Pass> passes;
    int level = 0;
    for (int left = levels_ - shape_.tile_levels; left > 0; left -= passes.back().levels) {
      passes.push_back({level, left == 4 ? 2 : std::min(left, NttKernels<T>::max_pass_levels)});
      level += passes.back().levels;
    }
    passes.push_back({level, shape_.tile_levels});
    return passes;
  }

  [[nodiscard]] std::size_t find_leaf_depth() const {
    std::size_t depth = 0;
    while (levels_below(depth) > max_leaf_levels) ++depth;
    return depth;
  }

  [[nodiscard]] int levels_below(std::size_t depth) const { return levels_ - passes_[depth].first_level; }
  [[nodiscard]] std::size_t blocks_at(std::size_t depth) const {
    return std::size_t{1} << passes_[depth].first_level;
  }
  [[nodiscard]] std::size_t stride_at(std::size_t depth) const {
    return std::size_t{1} << levels_below(depth + 1);
  }
  [[nodiscard]] int computed_levels() const {
    return levels_ > max_stored_levels ? levels_below(leaf_depth_) : 0;
  }

  [[nodiscard]] Scale<T> make_scale(const NttSpec<T>& spec, T factor) const {
    constexpr std::size_t room = 2 + NttKernels<T>::max_vector;
    // n divides p - 1, so -(p - 1) / n is its inverse.
    const T scale = prime_.mul(factor, spec.prime - ((spec.prime - 1) >> levels_));
    const std::array<T, room> words = {1, *prime_.inverse(prime_.pow(spec.shift, spec.length / 2))};
    std::array<T, room> factors{};
    std::array<T, room> quotients{};
    kernels_->fill_heap({factors.data(), quotients.data()}, words.data(), &scale, 0, 1, 2, false);
    return {{factors[2], factors[3]}, {quotients[2], quotients[3]}};
  }

  [[nodiscard]] const Scale<T>& scale_of(const NttJob<T>& job) const { return scales_[job.other != nullptr]; }

  /// Calls body(values, source) for each forward transform of the job.
  template <class Body>
  static void for_each_forward(const NttJob<T>& job, bool first_pass, const Body& body) {
    if (job.other_source != nullptr) body(job.other, first_pass ? job.other_source : job.other);
    if (job.source != nullptr) body(job.values, first_pass ? job.source : job.values);
  }

  void forward_pass(const NttJob<T>& job, std::size_t depth, std::size_t node, std::size_t columns) const {
    for_each_forward(job, depth == 0, [&](T* values, const T* source) {
      kernels_->forward_pass({values, source, 1, forward_.heap(), node, 0, depth == 0}, passes_[depth].levels,
                             stride_at(depth), columns);
    });
  }

  void inverse_pass(const NttJob<T>& job, std::size_t depth, std::size_t node, std::size_t columns) const {
    if (!job.inverse) return;
    kernels_->inverse_pass({job.values, nullptr, 1, inverse_.heap(), node, 0, depth == 0},
                           passes_[depth].levels, stride_at(depth), columns, scale_of(job));
  }

  void share_pass(const NttJob<T>& job, std::size_t depth, int workers, PassFunction pass) const {
    const std::size_t most = std::max<std::size_t>(1, stride_at(depth) / NttKernels<T>::max_tile);
    const std::size_t parts = std::min(most, std::bit_ceil(4 * tasks_a_worker * workers / blocks_at(depth)));
    const std::size_t columns = stride_at(depth) / parts;
    parallel_for(blocks_at(depth) * parts, workers, [&](std::size_t task, int /*worker*/) {
      const std::size_t block = task / parts;
      const std::size_t offset = (block << levels_below(depth)) + task % parts * columns;
      (this->*pass)(job.at(offset), depth, blocks_at(depth) + block, columns);
    });
  }

  void descend(const NttJob<T>& job, std::size_t depth, std::size_t node) const {
    if (depth == leaf_depth_) {
      if (computed_levels() > 0) return compute_twiddles_and_run_leaf(job, node);
      return run_leaves(job, forward_.heap(), inverse_.heap(), node, 1);
    }
    forward_pass(job, depth, node, stride_at(depth));
    const int levels = passes_[depth].levels;
    for (std::size_t part = 0; part >> levels == 0; ++part) {
      descend(job.at(part * stride_at(depth)), depth + 1, (node << levels) + part);
    }
    inverse_pass(job, depth, node, stride_at(depth));
  }

  [[gnu::noinline]] void compute_twiddles_and_run_leaf(const NttJob<T>& job, std::size_t node) const {
    alignas(64) T room[Twiddles<T>::heap_words(max_leaf_levels)];
    if (job.source != nullptr || job.other_source != nullptr) {
      forward_leaves(job, forward_.make_leaf(node, room), 1, 1);
    }
    if (job.inverse) inverse_leaves(job, inverse_.make_leaf(node, room), 1, 1);
  }

  void run_leaves(const NttJob<T>& job, Heap<T> forward, Heap<T> inverse, std::size_t node,
                  std::size_t count) const {
    forward_leaves(job, forward, node, count);
    if (job.inverse) inverse_leaves(job, inverse, node, count);
  }

  /// The blocks at some depth under `count` leaves that all have the same node.
  [[nodiscard]] Blocks<T> blocks_under(Blocks<T> leaves, std::size_t depth) const {
    const int levels = passes_[depth].first_level - passes_[leaf_depth_].first_level;
    return {leaves.values, leaves.source,         leaves.count << levels,
            leaves.heap,   leaves.node << levels, (std::size_t{1} << levels) - 1,
            depth == 0};
  }

  void forward_leaves(const NttJob<T>& job, Heap<T> heap, std::size_t node, std::size_t count) const {
    for_each_forward(job, leaf_depth_ == 0, [&](T* values, const T* source) {
      Blocks<T> leaves{values, source, count, heap, node, 0, false};
      std::size_t depth = leaf_depth_;
      for (; depth + 1 < passes_.size(); ++depth, leaves.source = values) {
        kernels_->forward_pass(blocks_under(leaves, depth), passes_[depth].levels, stride_at(depth),
                               stride_at(depth));
      }
      kernels_->forward_tiles(blocks_under(leaves, depth), false, 0, job.other != nullptr);
    });
  }

  void inverse_leaves(const NttJob<T>& job, Heap<T> heap, std::size_t node, std::size_t count) const {
    const Blocks<T> leaves{job.values, job.other, count, heap, node, 0, false};
    std::size_t depth = passes_.size() - 1;
    kernels_->inverse_tiles(blocks_under(leaves, depth), false, 0, scale_of(job));
    while (depth-- > leaf_depth_) {
      kernels_->inverse_pass(blocks_under(leaves, depth), passes_[depth].levels, stride_at(depth),
                             stride_at(depth), scale_of(job));
    }
  }

  void run_tiles_of_rows(const NttJob<T>& job, std::size_t count, bool small) const {
    const int levels = small ? shape_.small_tile_levels : shape_.tile_levels;
    const std::size_t node = std::size_t{1} << (shape_.tile_levels - levels);
    for_each_forward(job, true, [&](T* values, const T* source) {
      kernels_->forward_tiles({values, source, count, forward_.heap(), node, 0, true}, small,
                              levels - levels_, job.other != nullptr);
    });
    if (!job.inverse) return;
    kernels_->inverse_tiles({job.values, job.other, count, inverse_.heap(), node, 0, true}, small,
                            levels - levels_, scale_of(job));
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

  std::unique_ptr<const NttKernels<T>> kernels_;
  typename NttKernels<T>::Shape shape_;
  Modulus<T> prime_;
  int levels_;
  std::vector<Pass> passes_;
  std::size_t leaf_depth_;
  Twiddles<T> forward_;
  Twiddles<T> inverse_;
  std::array<Scale<T>, 2> scales_;  // Of a plain inverse, and of a product.
};

}  // namespace moduli::detail
