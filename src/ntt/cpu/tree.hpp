// A transform on the CPU as a tree of passes, with their twiddles.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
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
  T* other = nullptr;               ///< The other factor's transform.
  const T* other_source = nullptr;  ///< If set, `other` gets its forward transform.
  bool inverse = false;
  Form form = Form::words;
  std::size_t width = 1;  ///< Words in each value.

  [[nodiscard]] NttJob at(std::size_t offset) const {
    const auto moved = [&](auto* pointer) { return pointer == nullptr ? nullptr : pointer + offset * width; };
    return {moved(values), moved(source), moved(other), moved(other_source), inverse, form, width};
  }

  /// Calls body(values, source) for each forward transform.
  template <class Body>
  void for_each_forward(bool first_pass, const Body& body) const {
    if (other_source != nullptr) body(other, first_pass ? other_source : other);
    if (source != nullptr) body(values, first_pass ? source : values);
  }

  [[nodiscard]] Form forward_form() const { return form == Form::prepared ? Form::factors : form; }
};

/// Depth first: a pass splits a block, and each part is finished, product and inverse included, while it is
/// in the cache. A leaf fits the first cache.
template <class T>
class NttTree {
 public:
  /// A block's twiddles.
  struct Node {
    const Subtrees<T>* forward;
    const Subtrees<T>* inverse;
    std::size_t index;

    [[nodiscard]] Node below(int levels, std::size_t block) const {
      return {forward, inverse, (index << levels) + block};
    }
  };

  // With its twiddles, which are twice as much, a leaf is about the size of the first cache.
  static constexpr std::size_t leaf_bytes = 16 << 10;

  NttTree(const NttSpec<T>& spec, const NttKernels<T>* kernels)
      : kernels_(kernels),
        shape_(kernels->shape()),
        prime_(spec.prime),
        levels_(std::countr_zero(spec.length)),
        passes_(split_into_passes()),
        leaf_depth_(first_depth_within(max_leaf_levels)),
        branch_depth_(spec.length * sizeof(T) > most_stored_bytes ? first_depth_within(max_branch_levels)
                                                                  : 0),
        forward_(*kernels, prime_, levels_, spec.root, spec.shift, branch_levels()),
        inverse_(*kernels, prime_, levels_, *prime_.inverse(spec.root), *prime_.inverse(spec.shift),
                 branch_levels()),
        scales_{make_scale(spec, 1), make_scale(spec, shape_.product_divisor)} {}

  [[nodiscard]] const NttKernels<T>& kernels() const { return *kernels_; }
  [[nodiscard]] const typename NttKernels<T>::Shape& shape() const { return shape_; }
  [[nodiscard]] int levels() const { return levels_; }
  [[nodiscard]] Node root() const { return {&stored_[0], &stored_[1], 1}; }
  [[nodiscard]] std::size_t leaf_depth() const { return leaf_depth_; }
  [[nodiscard]] std::size_t tile_depth() const { return passes_.size() - 1; }
  [[nodiscard]] int first_level(std::size_t depth) const { return passes_[depth].first_level; }
  [[nodiscard]] int levels_at(std::size_t depth) const { return passes_[depth].levels; }
  [[nodiscard]] std::size_t stride_at(std::size_t depth) const {
    return std::size_t{1} << levels_below(depth + 1);
  }
  [[nodiscard]] const Scale<T>& scale_of(const NttJob<T>& job) const { return scales_[job.other != nullptr]; }
  [[nodiscard]] bool has_branches() const { return branch_depth_ > 0; }

  /// Does the passes of a row down to a depth, at or below that of the leaves, where it calls finish(job,
  /// node) on each part.
  template <class Finish>
  void run(const NttJob<T>& job, int workers, std::size_t bottom, const Finish& finish) const {
    if (!has_branches()) return descend_on_threads(job, workers, bottom, finish);
    descend_on_threads(job, workers, branch_depth_, [&](const NttJob<T>& branch, const Node& node) {
      alignas(64) T rooms[2][Twiddles<T>::room_words(max_branch_levels)];
      const Subtrees<T> forward =
          branch.source != nullptr ? forward_.make_branch(node.index, rooms[0]) : Subtrees<T>{};
      const Subtrees<T> inverse = branch.inverse ? inverse_.make_branch(node.index, rooms[1]) : Subtrees<T>{};
      descend(branch, branch_depth_, {&forward, &inverse, 1}, bottom, finish);
    });
  }

 private:
  static constexpr int max_leaf_levels = std::countr_zero(leaf_bytes / sizeof(T));
  static constexpr int max_branch_levels = max_leaf_levels + 2;
  // Longer rows are cut into branches, since their twiddles would crowd the second cache.
  static constexpr std::size_t most_stored_bytes = 128 << 10;
  static constexpr std::size_t tasks_a_worker = 4;

  struct Pass {
    int first_level;
    int levels;
  };
  using PassFunction = void (NttTree::*)(const NttJob<T>&, std::size_t, const Node&, std::size_t) const;

  /// Does the passes of a block from its depth to the bottom, where it calls finish(job, node) on each part.
  template <class Finish>
  void descend(const NttJob<T>& job, std::size_t depth, const Node& node, std::size_t bottom,
               const Finish& finish) const {
    if (depth == bottom) return finish(job, node);
    forward_pass(job, depth, node, stride_at(depth));
    for (std::size_t part = 0; part >> levels_at(depth) == 0; ++part) {
      descend(job.at(part * stride_at(depth)), depth + 1, node.below(levels_at(depth), part), bottom, finish);
    }
    inverse_pass(job, depth, node, stride_at(depth));
  }

  /// The same for a whole row. The first passes are shared out by columns, until there are blocks enough to
  /// balance the load.
  template <class Finish>
  void descend_on_threads(const NttJob<T>& job, int workers, std::size_t bottom, const Finish& finish) const {
    if (workers == 1) return descend(job, 0, root(), bottom, finish);
    std::size_t depth = 0;
    while (depth < bottom && blocks_at(depth) < tasks_a_worker * workers) ++depth;
    for (std::size_t i = 0; i < depth; ++i) share_pass(job, i, workers, &NttTree::forward_pass);
    parallel_for(blocks_at(depth), workers, [&](std::size_t block, int /*worker*/) {
      descend(job.at(block << levels_below(depth)), depth, root().below(first_level(depth), block), bottom,
              finish);
    });
    for (std::size_t i = depth; i-- > 0;) share_pass(job, i, workers, &NttTree::inverse_pass);
  }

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

  [[nodiscard]] std::size_t first_depth_within(int levels) const {
    std::size_t depth = 0;
    while (levels_below(depth) > levels) ++depth;
    return depth;
  }

  [[nodiscard]] int levels_below(std::size_t depth) const { return levels_ - passes_[depth].first_level; }
  [[nodiscard]] std::size_t blocks_at(std::size_t depth) const {
    return std::size_t{1} << passes_[depth].first_level;
  }
  [[nodiscard]] int branch_levels() const { return has_branches() ? levels_below(branch_depth_) : 0; }

  [[nodiscard]] Scale<T> make_scale(const NttSpec<T>& spec, T factor) const {
    // n divides p - 1, so -(p - 1) / n is its inverse.
    const T scale = prime_.mul(factor, spec.prime - ((spec.prime - 1) >> levels_));
    return kernels_->scale(scale,
                           prime_.mul(scale, *prime_.inverse(prime_.pow(spec.shift, spec.length / 2))));
  }

  void forward_pass(const NttJob<T>& job, std::size_t depth, const Node& node, std::size_t columns) const {
    job.for_each_forward(depth == 0, [&](T* values, const T* source) {
      kernels_->forward_pass({values, source, 1, node.forward->passes, node.index, 0, depth == 0},
                             levels_at(depth), stride_at(depth) * job.width, columns * job.width);
    });
  }

  void inverse_pass(const NttJob<T>& job, std::size_t depth, const Node& node, std::size_t columns) const {
    if (!job.inverse) return;
    kernels_->inverse_pass({job.values, nullptr, 1, node.inverse->passes, node.index, 0, depth == 0},
                           levels_at(depth), stride_at(depth) * job.width, columns * job.width,
                           scale_of(job));
  }

  void share_pass(const NttJob<T>& job, std::size_t depth, int workers, PassFunction pass) const {
    const std::size_t most = std::max<std::size_t>(1, stride_at(depth) / NttKernels<T>::max_tile);
    const std::size_t parts = std::min(most, std::bit_ceil(4 * tasks_a_worker * workers / blocks_at(depth)));
    const std::size_t columns = stride_at(depth) / parts;
    parallel_for(blocks_at(depth) * parts, workers, [&](std::size_t task, int /*worker*/) {
      const std::size_t block = task / parts;
      const std::size_t offset = (block << levels_below(depth)) + task % parts * columns;
      (this->*pass)(job.at(offset), depth, root().below(first_level(depth), block), columns);
    });
  }

  std::unique_ptr<const NttKernels<T>> kernels_;
  typename NttKernels<T>::Shape shape_;
  Modulus<T> prime_;
  int levels_;
  std::vector<Pass> passes_;
  std::size_t leaf_depth_;
  std::size_t branch_depth_;  // 0 if all twiddles are stored.
  Twiddles<T> forward_;
  Twiddles<T> inverse_;
  std::array<Subtrees<T>, 2> stored_{forward_.stored(), inverse_.stored()};
  std::array<Scale<T>, 2> scales_;  // Of a plain inverse, and of a product.
};

}  // namespace moduli::detail
