// The passes of a job that is too small to fill the GPU. A thread holds only two values, so the job spreads
// over many multiprocessors, and is done sooner.
//
// The lower pass does the last nine levels on tiles of 512 consecutive values. The upper does the others, on
// tiles of neighbouring columns. A row that fits a cluster of blocks needs only one launch.
#pragma once

#include "ntt/cuda/pass.cuh"

namespace moduli::detail::cuda {

inline constexpr int spread_levels = 9;
inline constexpr int spread_threads = 1 << (spread_levels - 1);

template <class A, int Shares>
class SpreadWorker {
 public:
  using T = typename A::Lane;

  __device__ SpreadWorker(const Pass<A, Shares>& pass, bool upper)
      : pass_(pass),
        upper_(upper),
        column_bits_(upper ? 2 * spread_levels - pass.row_levels : 0),
        row_(blockIdx.x >> (pass.row_levels - spread_levels)),
        tile_(blockIdx.x & ((1U << (pass.row_levels - spread_levels)) - 1)) {}

  /// await() returns once the input is there. The twiddles need not wait for it.
  template <class Await>
  __device__ __forceinline__ void run(const T* in, bool goes_down, bool goes_up, const Await& await) {
    const Field<A>& field = pass_.share().field;
    constexpr int top = spread_levels - 1;
    load_twiddles(goes_down ? pass_.down() : pass_.up());
    await();
    for_each_place(in + pass_.share().offset, goes_down ? top : column_bits_, pass_.gap,
                   [&](int k, const T* word) { x_[k] = *word; });
    if (goes_down) {
      if (upper_) field.begin_forward(x_, pass_.is_signed);
      descend(field.arithmetic);
      if (goes_up) {
        load_twiddles(pass_.up());
        multiply(field.arithmetic);
      } else if (!upper_) {
        field.leave(x_, pass_.lazy);
      }
    } else if (!upper_) {
      field.begin_inverse(x_, pass_.is_signed);
    }
    if (goes_up) {
      ascend(field.arithmetic);
      if (upper_) field.end_inverse(x_);
    }
    for_each_place(pass_.out + pass_.share().offset, goes_up ? top : column_bits_, pass_.gap,
                   [&](int k, T* word) { *word = x_[k]; });
  }

 private:
  /// Of this thread's value k in the tile, where its two differ in that bit.
  [[nodiscard]] __device__ static unsigned place_of(int bit, unsigned k) {
    return threadIdx.x + (threadIdx.x >> bit << bit) + (k << bit);
  }

  /// In the row.
  [[nodiscard]] __device__ unsigned index_of(unsigned place) const {
    if (!upper_) return (tile_ << spread_levels) + place;
    return (place >> column_bits_ << spread_levels) + (tile_ << column_bits_) +
           (place & ((1U << column_bits_) - 1));
  }

  template <class Pointer, class Use>
  __device__ __forceinline__ void for_each_place(Pointer array, int bit, std::ptrdiff_t gap,
                                                 const Use& use) const {
    array += row_ * ((std::ptrdiff_t{1} << pass_.row_levels) + gap);
    MODULI_UNROLL
    for (int k = 0; k < 2; ++k) use(k, array + index_of(place_of(bit, k)));
  }

  __device__ __forceinline__ void load_twiddles(const Twiddles<A>& twiddles) {
    MODULI_UNROLL
    for (int bit = 0; bit < spread_levels; ++bit) {
      if (bit < column_bits_) continue;
      const unsigned index_bit = upper_ ? bit + spread_levels - column_bits_ : bit;
      const unsigned block = index_of(place_of(bit, 0)) >> (index_bit + 1);
      const unsigned level = round_levels - 1 - index_bit % round_levels;
      twiddles_[bit] = twiddles.of_round(index_bit / round_levels)
                           .at(block >> level, (1U << level) + (block & ((1U << level) - 1)));
    }
  }

  __device__ __forceinline__ void descend(const A& arithmetic) {
    MODULI_UNROLL
    for (int bit = spread_levels - 1; bit >= 0; --bit) {
      arithmetic.forward(x_[0], x_[1], twiddles_[bit], {spread_levels - 1 - bit, spread_levels, 0});
      if (bit == column_bits_ || bit == 0) break;
      exchange(bit, bit - 1);
    }
  }

  __device__ __forceinline__ void ascend(const A& arithmetic) {
    MODULI_UNROLL
    for (int bit = 0; bit < spread_levels; ++bit) {
      if (bit < column_bits_) continue;
      arithmetic.inverse(x_[0], x_[1], twiddles_[bit], {0, 1, 0});
      if (bit + 1 < spread_levels) exchange(bit, bit + 1);
    }
  }

  __device__ __forceinline__ void multiply(const A& arithmetic) {
    for_each_place(
        pass_.factors + pass_.share().factor_offset, 0, pass_.factor_gap, [&](int k, const T* word) {
          x_[k] = arithmetic.product(x_[k], pass_.factors == nullptr ? x_[k] : arithmetic.enter(*word));
        });
  }

  /// Each thread overwrites only what it last read, so one barrier is enough.
  __device__ __forceinline__ void exchange(int from, int to) {
    __shared__ T tile[1 << spread_levels];
    for (int k = 0; k < 2; ++k) tile[place_of(from, k)] = x_[k];
    1 << max(from, to) <= warp_threads ? __syncwarp() : __syncthreads();
    for (int k = 0; k < 2; ++k) x_[k] = tile[place_of(to, k)];
  }

  const Pass<A, Shares>& pass_;
  bool upper_;
  int column_bits_;
  unsigned row_;
  unsigned tile_;
  T x_[2];
  typename NodeTable<A>::Item twiddles_[spread_levels];
};

template <class A, int Shares>
__global__ void __launch_bounds__(spread_threads)
    spread_kernel(const __grid_constant__ Pass<A, Shares> pass) {
#pragma unroll 1
  for (int phase = pass.first_phase; phase <= pass.last_phase; ++phase) {
    const bool is_first = phase == pass.first_phase;
    SpreadWorker<A, Shares>(pass, phase != 1)
        .run(is_first ? pass.in : pass.out, pass.goes_down && phase < 2, pass.goes_up && phase > 0, [&] {
          if (!is_first) return await_cluster();
          await_inputs();
          allow_next_launch();
        });
  }
}

}  // namespace moduli::detail::cuda
