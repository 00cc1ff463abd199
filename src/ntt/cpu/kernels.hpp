// The loops of a transform on the CPU, for one prime and one instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "moduli/core/config.hpp"
#include "platform/dispatch.hpp"

namespace moduli::detail {

/// Twiddles as a heap: block b of level l is node 2^l + b. Each array has a spare vector at its end.
template <class T>
struct Heap {
  T* factors;
  T* quotients;
};

/// Consecutive blocks of one level, and their twiddles.
template <class T>
struct Blocks {
  T* values;
  const T* source;  ///< Forward: where the values are read. Inverse, in tiles: the other factor.
  std::size_t count;
  Heap<T> heap;
  std::size_t node;  ///< Block i has node `node + (i & mask)`, so the blocks may span several rows.
  std::size_t mask;
  bool whole_rows;  ///< The forward direction then starts from any words, and the inverse ends at canonical
                    ///< ones.
  /// In tiles, if set: what multiplies each of a tile's words, before its forward levels or after its inverse
  /// ones.
  Heap<T> twist = {};
  std::size_t ahead = 0;  ///< Inverse, in tiles: if not 0, the words so far on are prefetched.
};

/// The factor that ends an inverse transform, and its product with level 0's twiddle.
template <class T>
struct Scale {
  T factors[2];
  T quotients[2];
};

/// The form of the transformed side.
enum class Form {
  words,       ///< Canonical from a forward transform, and any for an inverse one.
  lazy_words,  ///< Forward only: below 4p.
  factors,     ///< Values for a product, in an order of the tiles' own.
  prepared     ///< Inverse only: as `factors`, but the other factor is canonical words.
};

/// A pass does up to three levels between whole vectors. A tile is the few vectors that do the last levels,
/// those inside a vector among them.
template <class T>
class NttKernels {
 public:
  struct Shape {
    std::size_t lanes;
    int tile_levels;
    int small_tile_levels;  ///< For less than a tile of short rows.
    T product_divisor;      ///< What inverse_tiles divides its products by.
  };

  static constexpr int max_pass_levels = 3;
  static constexpr std::size_t max_vector = 64 / sizeof(T);
  static constexpr std::size_t max_tile = 16 * max_vector;

  NttKernels() = default;
  NttKernels(const NttKernels&) = delete;
  NttKernels& operator=(const NttKernels&) = delete;
  virtual ~NttKernels();

  [[nodiscard]] virtual Shape shape() const = 0;

  /// A block is 2^levels runs of `stride` values; the first `columns` of each run are done.
  virtual void forward_pass(const Blocks<T>& blocks, int levels, std::size_t stride,
                            std::size_t columns) const = 0;
  virtual void inverse_pass(const Blocks<T>& blocks, int levels, std::size_t stride, std::size_t columns,
                            const Scale<T>& scale) const = 0;

  /// A tile of several short rows skips its first levels.
  virtual void forward_tiles(const Blocks<T>& tiles, bool small, int skipped, Form form) const = 0;
  virtual void inverse_tiles(const Blocks<T>& tiles, bool small, int skipped, Form form,
                             const Scale<T>& scale) const = 0;

  [[nodiscard]] virtual Scale<T> scale(T factor, T twiddled) const = 0;

  /// u^k for each word k of a tile, from powers `stride` apart: those for a vector's lanes, then for each
  /// vector.
  virtual void fill_twist(Heap<T> twist, const T* powers, std::size_t stride) const = 0;

  // These two take canonical words, and round the count up to whole vectors.
  /// out[i] = words[i] factor
  virtual void multiply_words(T* out, const T* words, std::size_t count, T factor) const = 0;
  /// Node 2^l + b becomes firsts[l stride] words[b], for each level l from `from` to below `to`.
  /// A level that ends the transform gets the order that the tiles want.
  virtual void fill_heap(Heap<T> heap, const T* words, const T* firsts, std::size_t stride, int from, int to,
                         bool ends_transform) const = 0;
};

extern template class NttKernels<std::uint32_t>;
extern template class NttKernels<std::uint64_t>;
extern template class NttKernels<u128>;

}  // namespace moduli::detail

namespace moduli {

// The quickest arithmetic that the odd prime allows. The caller owns the result.
MODULI_DECLARE_PER_ISA(const detail::NttKernels<std::uint32_t>* new_ntt_kernels(std::uint32_t prime);
                       const detail::NttKernels<std::uint64_t>* new_ntt_kernels(std::uint64_t prime);)
namespace scalar {
const detail::NttKernels<u128>* new_ntt_kernels(u128 prime);
}

}  // namespace moduli
