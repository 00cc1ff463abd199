// The stages that both passes are made of. Every lane runs the same scalar transform: on its own column in a
// column pass, and on its own pair of lines in a line pass. The including file has defined the number
// type, Field, so all of this is its own.
#pragma once

#include "mersenne/cpu_ahead.hpp"
#include "mersenne/cpu_lanes.hpp"
#include "mersenne/cpu_passes.hpp"
#include "moduli/core/weighted/leaves.hpp"

namespace moduli::MODULI_ISA::mersenne {
namespace {

using namespace detail::weighted;  // NOLINT(google-build-using-namespace): all of it is used.
using std::size_t;
using std::uint32_t;

using System = Field::System;
using Word = Field::Word;
using Int = Field::Int;
using Points = Point<Field>;
using Job = CpuJob<System>;
inline constexpr int primes = System::primes;
inline constexpr int lanes = sizeof(Word) / sizeof(System::Scalar);

// Blocks up to this size go through all their remaining stages together, within the first-level cache.
inline constexpr size_t cached_points = 16384 / sizeof(Points);

using NextTask = Ahead<sizeof(Points), 2 * lanes>;

struct Blocks {
  uint32_t first, count;
};

// Part by part: g++ would pass the whole through the stack.
MODULI_INLINE void copy(Points& to, const Points& from) {
  to.re = from.re;
  to.im = from.im;
}

// Once: g++ would load a part again for each of its uses. With 16 registers that is the lesser evil.
MODULI_INLINE void fetch(Points& to, const Points& from) {
  copy(to, from);
  if constexpr (sizeof(Word) == 64) asm("" : "+v"(to.re), "+v"(to.im));
}

// `data` starts at block 0.
template <Direction D, int R, class Powers>
[[gnu::noinline]] void run_stage(const PrimeConstants<System>& constants, Points* data, size_t stride,
                                 Blocks blocks, Powers powers, NextTask& next) {
  const Field f(constants);
  data += blocks.first * stride * R;
  if constexpr (std::is_pointer_v<Powers>) powers += size_t{blocks.first} * (R - 1);
  for (uint32_t block = 0; block < blocks.count; ++block, data += stride * R) {
    for (Points* at = data; at != data + stride; ++at) {
      // Otherwise the twiddles are hoisted out of the loop, only to be copied to the stack.
      if constexpr (std::is_pointer_v<Powers>) asm volatile("" : "+r"(powers));
      next.step();
      Points x[R];
      MODULI_UNROLL
      for (int k = 0; k < R; ++k) fetch(x[k], at[k * stride]);
      step<D>(f, x, powers);
      MODULI_UNROLL
      for (int k = 0; k < R; ++k) copy(at[k * stride], x[k]);
    }
    if constexpr (std::is_pointer_v<Powers>) powers += R - 1;
  }
}

// Depth first: down(level, blocks), then all that lies below, then up(level, blocks).
template <class Down, class Up>
void walk(const Stages& stages, size_t width, int level, Blocks blocks, const Down& down, const Up& up) {
  down(level, blocks);
  if (level < stages.count) {
    const Stage& stage = stages.at[level];
    const Blocks children{blocks.first * stage.radix, blocks.count * stage.radix};
    const uint32_t together =
        width * stage.stride * children.count <= cached_points || level + 1 == stages.count ? children.count
                                                                                            : 1;
    for (uint32_t child = 0; child < children.count; child += together) {
      walk(stages, width, level + 1, {children.first + child, together}, down, up);
    }
  }
  up(level, blocks);
}

MODULI_INLINE Points* column_of(const Job& job, size_t group, int prime) {
  return static_cast<Points*>(job.data) + (group * primes + prime) * job.column_pitch;
}

}  // namespace
}  // namespace moduli::MODULI_ISA::mersenne
