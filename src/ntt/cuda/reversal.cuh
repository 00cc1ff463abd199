// Puts long rows into bit-reversed order, or back, in place or not.
//
// An index is (high, middle, low), with five bits at each end. The square of values that share a middle
// changes places with that of the reversed middle, so both are read and written in whole lines.
#pragma once

#include "ntt/cuda/pass.cuh"

namespace moduli::detail::cuda {

template <class T>
struct Reversal {
  static constexpr int side_bits = 5;
  static constexpr int side = 1 << side_bits;
  static constexpr int threads = 128;
  static constexpr int words_a_thread = 4;
  const T* in;
  T* out;
  std::ptrdiff_t gap;
  int levels;
  TileOrder order;
  std::size_t size;
  Divisor width;
  std::ptrdiff_t offsets[shares_a_launch];

  [[nodiscard]] __device__ std::ptrdiff_t start_of(std::size_t row) const {
    return offsets[blockIdx.y] +
           static_cast<std::ptrdiff_t>(row) * (static_cast<std::ptrdiff_t>(width.value << levels) + gap);
  }
};

/// For values that are lines of words. A thread takes a few words.
template <class T>
__global__ void __launch_bounds__(Reversal<T>::threads)
    line_reversal_kernel(const __grid_constant__ Reversal<T> pass) {
  constexpr int count = Reversal<T>::words_a_thread;
  std::ptrdiff_t places[count][2];
  T words[count][2];
  bool swaps[count];
  await_inputs();
  MODULI_UNROLL
  for (int i = 0; i < count; ++i) {
    const std::size_t index = (std::size_t{blockIdx.x} * count + i) * Reversal<T>::threads + threadIdx.x;
    const auto [line, column] = pass.width.divide(index);
    const unsigned ends[2] = {static_cast<unsigned>(line) & ((1U << pass.levels) - 1),
                              reversed_bits(line, pass.levels)};
    swaps[i] = index < pass.size && ends[0] <= ends[1];
    MODULI_UNROLL
    for (int end = 0; end < 2; ++end) {
      places[i][end] = pass.start_of(line >> pass.levels) + ends[end] * pass.width.value + column;
      if (swaps[i]) words[i][end] = pass.in[places[i][end]];
    }
  }
  MODULI_UNROLL
  for (int i = 0; i < 2 * count; ++i) {
    if (swaps[i / 2]) pass.out[places[i / 2][i % 2]] = words[i / 2][1 - i % 2];
  }
}

template <class T>
__global__ void __launch_bounds__(Reversal<T>::threads)
    reversal_kernel(const __grid_constant__ Reversal<T> pass) {
  constexpr int side_bits = Reversal<T>::side_bits;
  constexpr int side = Reversal<T>::side;
  constexpr int lines_at_once = Reversal<T>::threads / side;
  __shared__ T squares[2][side][side + 1];

  const unsigned square = pass.order(blockIdx.x);
  const int middle_bits = pass.levels - 2 * side_bits;
  const unsigned middles[2] = {square & ((1U << middle_bits) - 1), reversed_bits(square, middle_bits)};
  await_inputs();
  if (middles[0] > middles[1]) return;
  const unsigned low = threadIdx.x % side;
  const std::ptrdiff_t start = pass.start_of(square >> middle_bits);
  const auto for_each_value = [&](auto* row, const auto& move) {
    MODULI_UNROLL
    for (int which = 0; which < 2; ++which) {
      MODULI_UNROLL
      for (int step = 0; step < side; step += lines_at_once) {
        const unsigned line = step + threadIdx.x / side;
        const unsigned high = reversed_bits(line, side_bits);
        move(which, line, row[((high << middle_bits) + middles[which]) * side + low]);
      }
    }
  };
  for_each_value(pass.in + start,
                 [&](int which, unsigned line, const T& value) { squares[which][line][low] = value; });
  __syncthreads();
  for_each_value(pass.out + start,
                 [&](int which, unsigned line, T& value) { value = squares[1 - which][low][line]; });
}

}  // namespace moduli::detail::cuda
