// Puts long rows into bit-reversed order, or back, in place.
//
// An index is (high, middle, low), with five bits at each end. The square of values that share a middle
// changes places with that of the reversed middle, so both are read and written in whole lines.
#pragma once

#include "ntt/cuda/rounds.cuh"

namespace moduli::detail::cuda {

template <class T>
struct Reversal {
  static constexpr int side_bits = 5;
  static constexpr int side = 1 << side_bits;
  static constexpr int threads = 128;
  T* values;
  int levels;
  bool backwards;  ///< Takes the last square first.
};

template <class T>
__global__ void __launch_bounds__(Reversal<T>::threads) reversal_kernel(const Reversal<T> pass) {
  constexpr int side_bits = Reversal<T>::side_bits;
  constexpr int side = Reversal<T>::side;
  constexpr int lines_at_once = Reversal<T>::threads / side;
  __shared__ T squares[2][side][side + 1];

  const unsigned square = pass.backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  const int middle_bits = pass.levels - 2 * side_bits;
  const unsigned middles[2] = {square & ((1U << middle_bits) - 1), reversed_bits(square, middle_bits)};
  await_inputs();
  if (middles[0] > middles[1]) return;
  const unsigned low = threadIdx.x % side;
  T* const row = pass.values + (std::size_t{square >> middle_bits} << pass.levels);
  const auto for_each_value = [&](const auto& move) {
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
  for_each_value([&](int which, unsigned line, const T& value) { squares[which][line][low] = value; });
  __syncthreads();
  for_each_value([&](int which, unsigned line, T& value) { value = squares[1 - which][low][line]; });
}

}  // namespace moduli::detail::cuda
