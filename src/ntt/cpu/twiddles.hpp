// The twiddles of one direction of a transform on the CPU.
#pragma once

#include <algorithm>
#include <array>

#include "moduli/core/modulus.hpp"
#include "ntt/cpu/kernels.hpp"
#include "platform/memory.hpp"

namespace moduli::detail {

/// Block b of level l has the twiddle first(l) word(b): first(l) = shift^(n / 2^(l + 1)), and word(b) is the
/// product, over the set bits i of b, of the root of order 2^(i + 2). So a subtree's twiddles are the first
/// few words times one factor a level, and a long transform keeps only those factors for its last levels.
template <class T>
class Twiddles {
 public:
  /// The last `leaf_levels` are left to make_leaf.
  Twiddles(const NttKernels<T>& kernels, const Modulus<T>& prime, int levels, T root, T shift,
           int leaf_levels)
      : kernels_(kernels), stored_levels_(levels - leaf_levels), leaf_levels_(leaf_levels) {
    std::array<T, max_levels> roots{};
    std::array<T, max_levels> firsts{};
    for (int level = levels - 1; level >= 0; --level) {
      firsts.at(level) = std::exchange(shift, prime.mul(shift, shift));
      roots.at(level) = std::exchange(root, prime.mul(root, root));  // Of order 2^(level + 1).
    }
    const int word_bits = std::max({stored_levels_, leaf_levels_, 1}) - 1;
    words_ = Buffer<T>((std::size_t{1} << word_bits) + spare);
    fill_words(words_.data(), word_bits, 1, &roots[1]);

    const int tile_levels = kernels.shape().tile_levels;
    const int heap_levels = leaf_levels > 0 ? stored_levels_ : std::max(levels, tile_levels);
    storage_ = Buffer<T>(heap_words(heap_levels));
    heap_ = heap_in(storage_.data(), heap_levels);
    if (heap_levels > levels) {
      fill_for_short_rows(firsts.data(), levels, tile_levels);
    } else {
      kernels.fill_heap(heap_, words_.data(), firsts.data(), 1, 0, stored_levels_, leaf_levels == 0);
    }

    if (leaf_levels == 0) {
      words_ = {};
      return;
    }
    leaf_firsts_ = Buffer<T>((std::size_t(leaf_levels) << stored_levels_) + spare);
    for (int level = 0; level < leaf_levels; ++level) {
      fill_words(&leaf_firsts_[std::size_t(level) << stored_levels_], stored_levels_,
                 firsts.at(stored_levels_ + level), &roots.at(level + 1));
    }
  }

  [[nodiscard]] Heap<T> heap() const { return heap_; }

  static constexpr std::size_t heap_words(int levels) { return 2 * ((std::size_t{1} << levels) + spare); }

  /// The subtree under a node of the first level that is not stored, as a heap of its own.
  Heap<T> make_leaf(std::size_t node, T* room) const {
    const std::size_t leaves = std::size_t{1} << stored_levels_;
    const Heap<T> leaf = heap_in(room, leaf_levels_);
    kernels_.fill_heap(leaf, words_.data(), &leaf_firsts_[node - leaves], leaves, 0, leaf_levels_, true);
    return leaf;
  }

 private:
  static constexpr int max_levels = 32;
  static constexpr std::size_t spare = NttKernels<T>::max_vector;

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
  int leaf_levels_;
  Buffer<T> storage_;
  Heap<T> heap_{};
  Buffer<T> words_;
  Buffer<T> leaf_firsts_;
};

}  // namespace moduli::detail
