// Brings the next task's memory into the second-level cache, a little at each butterfly of this one. In
// bursts the requests would fill the processor's queue, and stall the arithmetic.
#pragma once

#include <cstddef>

#include "moduli/core/config.hpp"

namespace moduli::MODULI_ISA::mersenne {

template <std::size_t PointBytes, int Points>
struct Ahead {
  // The points at the same offsets from each of `at`, `at + pitch` and so on.
  const char* at = nullptr;
  const char* end = nullptr;
  std::size_t pitch = 0;
  std::size_t offsets[Points];
  int index = 0;
  // Tables, which are far smaller.
  struct Run {
    const char* at = nullptr;
    const char* end = nullptr;
  } tables[2];

  MODULI_INLINE void step() {
    if (at >= end) return;
    for (std::size_t byte = 0; byte < PointBytes; byte += 64)
      __builtin_prefetch(at + offsets[index] + byte, 0, 2);
    if (++index != Points) return;
    index = 0;
    at += pitch;
    for (Run& table : tables) {
      for (std::size_t byte = 0; byte < Points * PointBytes / 8 && table.at < table.end;
           byte += 64, table.at += 64)
        __builtin_prefetch(table.at, 0, 2);
    }
  }
};

}  // namespace moduli::MODULI_ISA::mersenne
