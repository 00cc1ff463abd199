// The twiddles of one direction of a transform on the CPU.
#pragma once

#include <algorithm>
#include <array>

#include "moduli/core/modulus.hpp"
#include "ntt/cpu/kernels.hpp"
#include "platform/memory.hpp"

namespace moduli::detail {

/// What the blocks under some node use.
template <class T>
struct Subtrees {
  Heap<T> passes;
  Heap<T> tiles;
  Heap<T> twist;
};

/// Block b of level l has the twiddle first(l) word(b): first(l) = shift^(n / 2^(l + 1)), and word(b) is the
/// product, over the set bits i of b, of the root of order 2^(i + 2). So a subtree's twiddles are the first
/// few words times one factor a level.
///
/// A long transform is cut into branches, and keeps only those factors for their passes. Their tiles all use
/// the first branch's twiddles: substituting u x for x turns any other's into those.
template <class T>
class Twiddles {
 public:
  /// With no `branch_levels`, all are stored.
  Twiddles(const NttKernels<T>& kernels, const Modulus<T>& prime, int levels, T root, T shift,
           int branch_levels)
      : kernels_(kernels),
        stored_levels_(levels - branch_levels),
        tile_levels_(kernels.shape().tile_levels),
        pass_levels_(branch_levels - tile_levels_) {
    std::array<T, max_levels> roots{};
    std::array<T, max_levels> firsts{};
    for (int level = levels - 1; level >= 0; --level) {
      firsts.at(level) = std::exchange(shift, prime.mul(shift, shift));
      roots.at(level) = std::exchange(root, prime.mul(root, root));  // Of order 2^(level + 1).
    }
    const int word_bits = std::max({stored_levels_, branch_levels, 1}) - 1;
    words_ = Buffer<T>((std::size_t{1} << word_bits) + spare);
    fill_words(words_.data(), word_bits, 1, &roots[1]);

    const int heap_levels = branch_levels > 0 ? stored_levels_ : std::max(levels, tile_levels_);
    storage_ = Buffer<T>(heap_words(heap_levels) + (branch_levels > 0 ? heap_words(branch_levels) : 0));
    heap_ = heap_in(storage_.data(), heap_levels);
    if (heap_levels > levels) {
      fill_for_short_rows(firsts.data(), levels, tile_levels_);
    } else {
      kernels.fill_heap(heap_, words_.data(), firsts.data(), 1, 0, stored_levels_, branch_levels == 0);
    }
    if (branch_levels == 0) {
      words_ = {};
      return;
    }

    tiles_ = heap_in(&storage_[heap_words(heap_levels)], branch_levels);
    kernels.fill_heap(tiles_, words_.data(), &firsts.at(stored_levels_), 1, pass_levels_, branch_levels,
                      true);
    const std::size_t lanes = kernels.shape().lanes;
    const std::size_t powers = lanes + (std::size_t{1} << tile_levels_) / lanes;
    factors_ = Buffer<T>(((pass_levels_ + powers) << stored_levels_) + spare);
    T* row = factors_.data();
    for (int level = 0; level < pass_levels_; ++level, row += branches()) {
      fill_words(row, stored_levels_, firsts.at(stored_levels_ + level), &roots.at(level + 1));
    }
    // A branch's u is the product, over the set bits i of its number, of roots[branch_levels + i].
    for (std::size_t k = 0; k < powers; ++k, row += branches()) {
      std::array<T, max_levels> raised{};
      raised.at(stored_levels_ - 1) = prime.pow(roots.at(levels - 1), k < lanes ? k : (k - lanes) * lanes);
      for (int i = stored_levels_ - 1; i > 0; --i) raised.at(i - 1) = prime.mul(raised.at(i), raised.at(i));
      fill_words(row, stored_levels_, 1, raised.data());
    }
  }

  /// Under the root, as far as they are stored.
  [[nodiscard]] Subtrees<T> stored() const { return {heap_, heap_, {}}; }

  static constexpr std::size_t heap_words(int levels) { return 2 * ((std::size_t{1} << levels) + spare); }
  /// A tile has at least three levels.
  static constexpr std::size_t room_words(int branch_levels) {
    return heap_words(branch_levels - 3) + 2 * NttKernels<T>::max_tile;
  }

  /// Under a node of the first level that is not stored, counted from that node.
  Subtrees<T> make_branch(std::size_t node, T* room) const {
    const Subtrees<T> branch{heap_in(room + 2 * NttKernels<T>::max_tile, pass_levels_),
                             tiles_,
                             {room, room + NttKernels<T>::max_tile}};
    const T* own = &factors_[node - branches()];
    kernels_.fill_heap(branch.passes, words_.data(), own, branches(), 0, pass_levels_, false);
    kernels_.fill_twist(branch.twist, own + pass_levels_ * branches(), branches());
    return branch;
  }

 private:
  static constexpr int max_levels = 32;
  static constexpr std::size_t spare = NttKernels<T>::max_vector;

  [[nodiscard]] std::size_t branches() const { return std::size_t{1} << stored_levels_; }

  static Heap<T> heap_in(T* room, int levels) { return {room, room + heap_words(levels) / 2}; }

  /// out[b] = first times roots[i] for each set bit i of b.
  void fill_words(T* out, int bits, T first, const T* roots) const {
    std::fill_n(out, spare, first);
    for (int i = 0; i < bits; ++i) kernels_.multiply_words(out + (1U << i), out, 1U << i, roots[i]);
  }

  /// A tile of short rows is the last levels of a longer transform, whose twiddles repeat from row to row.
  void fill_for_short_rows(const T* firsts, int levels, int tile_levels) const {
    std::array<T, NttKernels<T>::max_tile / 2> words{};
    for (int level = 0, in_tile = tile_levels - levels; level < levels; ++level, ++in_tile) {
      for (std::size_t b = 0; b >> in_tile == 0; ++b) words.at(b) = words_[b % (1U << level)];
      kernels_.fill_heap(heap_, words.data(), firsts + level, 0, in_tile, in_tile + 1, level == levels - 1);
    }
  }

  const NttKernels<T>& kernels_;
  int stored_levels_;
  int tile_levels_;
  int pass_levels_;  // Of a branch.
  Buffer<T> storage_;
  Heap<T> heap_{};
  Heap<T> tiles_{};
  Buffer<T> words_;
  Buffer<T>
      factors_;  // A row for each level of the passes, and then for each power of u, with a column a branch.
};

}  // namespace moduli::detail
