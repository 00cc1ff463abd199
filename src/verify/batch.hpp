// Cases and their results, in the memory of the device that checks them. NVRTC reads this file too.
#pragma once

#include "verify/functions.hpp"

namespace moduli::verify {

/// The first of four columns of operands, and of two for each kind of result.
enum Column {
  operand_column = 0,
  result_column = 4,
  core_column = 6,
  expected_column = 8,
  column_count = 10
};

struct Batch {
  Overload overload;
  unsigned long count;
  char* memory;
  unsigned long column_bytes;

  template <class Value>
  [[nodiscard]] MODULI_FN Value* column(int index) const {
    return reinterpret_cast<Value*>(memory + index * column_bytes);
  }
};

/// A thread's first case, and the step to its next. On the host, one thread has the whole batch.
#if MODULI_IN_KERNEL
MODULI_FN unsigned long first_share() { return blockIdx.x * blockDim.x + threadIdx.x; }
MODULI_FN unsigned long share_stride() { return gridDim.x * blockDim.x; }
#else
MODULI_FN unsigned long first_share() { return 0; }
MODULI_FN unsigned long share_stride() { return 1; }
#endif

/// The grid of every kernel. It fills an H100, yet each thread has enough cases to make its atomics cheap.
inline constexpr unsigned grid_blocks = 2048;
inline constexpr unsigned block_threads = 256;

}  // namespace moduli::verify
