// A pass of up to two rounds on values that lie far apart.
//
// A block takes neighbouring columns, at least 128 bytes of them. A column has a thread for each 16 values.
#pragma once

#include "ntt/cuda/pass.cuh"

namespace moduli::detail::cuda {

template <class T>
struct ColumnTile {
  static constexpr int line_bits = sizeof(T) == 4 ? 5 : sizeof(T) == 8 ? 4 : 3;
  static constexpr int thread_bits = round_levels + line_bits;
  static constexpr int threads = 1 << thread_bits;
  static constexpr int resident_blocks = sizeof(T) <= 8 ? 3 : 2;  ///< More would spill registers.

  /// Of the columns in a block.
  MODULI_INLINE static int column_bits(int levels) {
    return thread_bits - (levels > round_levels ? levels - round_levels : 0);
  }

  /// A short upper round's spare bits of k are low bits of the index. A column of fewer than 16 values
  /// repeats them.
  template <class Pass>
  static void set_steps(Pass& pass) {
    const int group_bits = thread_bits - column_bits(pass.levels);
    for (int bit = 0; bit < round_levels; ++bit) {
      pass.lower_steps[bit] = bit < pass.levels ? pass.stride.value * sizeof(T) << bit : 0;
      pass.upper_steps[bit] = pass.lower_steps[bit] << (bit < group_bits ? round_levels : 0);
      pass.tile_steps[bit] = sizeof(T) << (bit + (bit < group_bits ? column_bits(pass.levels) : thread_bits));
    }
  }
};

/// One thread's part in a column pass.
template <class A, int Shares>
class ColumnWorker {
 public:
  using T = typename A::Lane;
  using Shape = ColumnTile<T>;

  __device__ explicit ColumnWorker(const Pass<A, Shares>& pass)
      : pass_(pass),
        column_bits_(Shape::column_bits(pass.levels)),
        group_(threadIdx.x >> column_bits_),
        place_(place_of(blockIdx.x, threadIdx.x)) {}

  __device__ __forceinline__ void descend() {
    load(two_rounds());
    if (pass_.is_outermost()) field().begin_forward(x_, pass_.is_signed);
    if (two_rounds()) {
      round<false>(pass_.down(), 1);
      transpose();
    }
    round<false>(pass_.down(), 0);
    if (pass_.low_bit == 0) field().leave(x_, pass_.lazy);
    store(false);
  }

  __device__ __forceinline__ void ascend() {
    load(false);
    if (pass_.low_bit == 0) field().begin_inverse(x_, pass_.is_signed);
    round<true>(pass_.up(), 0);
    if (two_rounds()) {
      transpose();
      round<true>(pass_.up(), 1);
    }
    if (pass_.is_outermost()) pass_.twist_scales ? field().leave(x_, false) : field().end_inverse(x_);
    store(two_rounds());
  }

 private:
  struct Place {
    std::ptrdiff_t start;
    unsigned block;  ///< The index's bits above the pass.
    bool present;
  };

  [[nodiscard]] __device__ const Field<A>& field() const { return pass_.share().field; }
  [[nodiscard]] __device__ bool two_rounds() const { return pass_.levels > round_levels; }
  [[nodiscard]] __device__ unsigned groups() const { return Shape::threads >> column_bits_; }

  [[nodiscard]] __device__ __forceinline__ Place place_of(unsigned number, unsigned lane) const {
    const unsigned tile = pass_.order(number);
    const std::size_t column = (std::size_t{tile} << column_bits_) + (lane & ((1U << column_bits_) - 1));
    const auto [block, inside] = pass_.stride.divide(column);
    const int block_bits = pass_.row_levels - pass_.low_bit - pass_.levels;
    return {static_cast<std::ptrdiff_t>(((column - inside) << pass_.levels) + inside +
                                        (block >> block_bits) * pass_.gap) +
                pass_.share().offset,
            static_cast<unsigned>(block) & ((1U << block_bits) - 1), column < pass_.columns};
  }

  /// Calls use(k, where value k is).
  template <class Word, class Use>
  __device__ __forceinline__ void for_each_place(Word* array, bool upper, const Use& use) const {
    if (!place_.present) return;
    const auto first = reinterpret_cast<std::uintptr_t>(
        array + place_.start + (upper ? group_ : group_ * radix) * pass_.stride.value);
    const auto step = [&](unsigned bit) {
      return (upper ? pass_.upper_steps : pass_.lower_steps)[bit_length(bit) - 1];
    };
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) use(k, opaque(reinterpret_cast<Word*>(add_by_bits(first, k, step))));
  }

  __device__ __forceinline__ void load(bool upper) {
    for_each_place(pass_.in, upper, [&](int k, const T* word) { x_[k] = *word; });
    if (blockIdx.x + prefetch_tiles >= gridDim.x || threadIdx.x >= radix * radix) return;
    const unsigned word = threadIdx.x << Shape::line_bits;
    const Place later = place_of(blockIdx.x + prefetch_tiles, word);
    const unsigned line = word >> column_bits_;
    if (later.present && line >> pass_.levels == 0)
      prefetch(pass_.in + later.start + line * pass_.stride.value);
  }

  __device__ __forceinline__ void store(bool upper) const {
    for_each_place(pass_.out, upper, [&](int k, T* word) { *word = x_[k]; });
  }

  /// The group changes places with as many low bits of k.
  __device__ __forceinline__ void transpose() {
    __shared__ T words[radix * Shape::threads];
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) words[k * Shape::threads + threadIdx.x] = x_[k];
    __syncthreads();
    const auto* first = reinterpret_cast<const char*>(words + group_ * Shape::threads +
                                                      (threadIdx.x - (group_ << column_bits_)));
    const auto step = [&](unsigned bit) { return pass_.tile_steps[bit_length(bit) - 1]; };
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) x_[k] = *reinterpret_cast<const T*>(add_by_bits(first, k, step));
  }

  /// The lower round, or the upper.
  template <bool Inverse>
  __device__ __forceinline__ void round(const Twiddles<A>& twiddles, int upper) {
    const int number = pass_.low_bit / round_levels + upper;
    const unsigned node = upper == 1 ? place_.block : place_.block * groups() + group_;
    const int levels = pass_.levels - upper * round_levels;
    const auto twist = [&] {
      if (!twiddles.is_twisted(number)) return;
      const auto power = twiddles.twists(number).reader(node >> (2 - number) * round_levels);
      MODULI_UNROLL
      for (int k = 1; k < radix; ++k) x_[k] = field().arithmetic.mul(x_[k], power(k));
    };
    if constexpr (!Inverse) twist();
    twiddles.template round<Inverse>(field().arithmetic, x_, number, node, levels);
    if constexpr (Inverse) twist();
  }

  const Pass<A, Shares>& pass_;
  int column_bits_;
  unsigned group_;
  Place place_;
  Values<T> x_ = {};
};

template <class A, int Shares, bool Inverse, class Shape = ColumnTile<typename A::Lane>>
__global__ void __launch_bounds__(Shape::threads, Shape::resident_blocks)
    column_kernel(const __grid_constant__ Pass<A, Shares> pass) {
  ColumnWorker<A, Shares> worker(pass);
  await_inputs();
  if constexpr (Inverse) {
    worker.ascend();
  } else {
    worker.descend();
  }
}

}  // namespace moduli::detail::cuda
