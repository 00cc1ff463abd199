// What the CPU's back end calls in the code that is compiled for each instruction set.
#pragma once

#include "platform/dispatch.hpp"
#include "random/draws.hpp"

namespace moduli::detail::cpu {

/// A tile of raw draws is so many runs, one after another. Each vector lane draws one of them.
inline constexpr std::size_t tile_lanes = 32;
/// A run's length is a multiple of it.
inline constexpr std::size_t shortest_run = 16;

/// Where a tile's values will go. Fetching that while the tile is drawn hides the wait for memory.
struct Destination {
  const void* first;
  std::size_t bytes_per_draw;
};

template <class Engine>
struct RandomKernels {  // Both are null without vectors.
  void (*draw_tile)(const random::State<Engine>* starts, std::size_t run, std::uint32_t* raw,
                    Destination next);
  /// Writes the job's values from their raw draws, and returns how many. It stops short of a rejected
  /// integer, and of what fills no whole batch.
  std::size_t (*convert)(const std::uint32_t* raw, const DrawJob& job);
};

}  // namespace moduli::detail::cpu

namespace moduli {
MODULI_DECLARE_PER_ISA(template <class Engine> detail::cpu::RandomKernels<Engine> random_kernels();)
}
