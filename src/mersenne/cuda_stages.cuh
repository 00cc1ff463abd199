// How the points move through a GPU. A squaring is two kernels, each one trip through memory: lines, then
// columns. The largest lengths add a middle kernel on either side of the lines.
#pragma once

#include <cstdint>

#include "mersenne/engine.hpp"
#include "mersenne/limbs.hpp"
#include "mersenne/tables.hpp"
#include "moduli/core/weighted/field31.hpp"
#include "moduli/core/weighted/leaves.hpp"

namespace moduli::detail::weighted::cuda {

using std::uint32_t;
using Field = Primes31::ScalarField;
using Pt = Point<Field>;
constexpr int primes = Primes31::primes;

// Leaves each thread 80 registers, which the leaves' sixteen points and seven twiddles need.
constexpr int most_threads = 768;

/// What a step's column kernel does beside the carries.
struct Finish {
  Addend addend;
  Weighing rows;
};

/// A graph's kernels have fixed arguments, so each line kernel brings up its step's finish from the list.
struct Script {
  Finish current;
  uint32_t next;
  Finish list[longest_run];
};

/// The points lie as [prime][row][column]. At rest, a point's two digits take its first two primes' places.
struct Job {
  Plan<Primes31> plan;
  Pt* data;
  Script* script;
  std::int64_t* carries;  // [tile][row], doubled, with the parity of the squaring that wrote them.
  uint32_t tile_shift;    // A tile has 2^tile_shift columns: 4 or 8.
};

struct alignas(16) TwoPoints {
  Pt at[2];
};

/// Shared memory skips one row after every eight, so that the stage with stride 1 has no bank conflicts.
MODULI_FN constexpr uint32_t padded(uint32_t index, uint32_t row_shift) {
  return index + (index >> (row_shift + 3) << row_shift);
}

// Where a stage finds or leaves its points. Each gives `sides` values at a place, and its places are linear
// along a butterfly: offset(first + k stride) = offset(first) + k offset(stride).
struct SharedTile {
  static constexpr int sides = 1;
  Pt* points;
  uint32_t shift;
  __device__ uint32_t offset(uint32_t index) const { return padded(index, shift); }
  __device__ void load(uint32_t at, Pt& x, Pt& /*second*/) const { x = points[at]; }
  __device__ void store(uint32_t at, Pt x, Pt /*second*/) const { points[at] = x; }
};

struct GlobalTile {
  static constexpr int sides = 1;
  Pt* points;
  uint32_t shift, row_pitch;
  __device__ uint32_t offset(uint32_t index) const {
    return (index >> shift) * row_pitch + (index & ((1 << shift) - 1));
  }
  __device__ void load(uint32_t at, Pt& x, Pt& /*second*/) const { x = points[at]; }
  __device__ void store(uint32_t at, Pt x, Pt /*second*/) const { points[at] = x; }
};

/// Loads R points a side, calls body(own, mirror), and stores them.
template <int R, class From, class To, class Body>
__device__ __forceinline__ void update(const From& from, const To& to, uint32_t first, uint32_t stride,
                                       const Body& body) {
  Pt own[R];
  Pt mirror[R];
  MODULI_UNROLL
  for (int k = 0; k < R; ++k) from.load(from.offset(first) + k * from.offset(stride), own[k], mirror[k]);
  body(own, mirror);
  MODULI_UNROLL
  for (int k = 0; k < R; ++k) to.store(to.offset(first) + k * to.offset(stride), own[k], mirror[k]);
}

/// Butterfly number `index` of a stage. `outer` is the side towards the digits, `inner` towards the leaves.
template <Direction D, int R, class Outer, class Inner, class Powers>
__device__ __forceinline__ void run_butterfly(const Field& f, const Outer& outer, const Inner& inner,
                                              uint32_t index, uint32_t stride, Powers powers) {
  uint32_t block = 0;
  Twiddle<Field> twiddles[R - 1];
  if constexpr (std::is_pointer_v<Powers>) {
    block = index >> (31 - __clz(stride));
    MODULI_UNROLL
    for (int k = 0; k < R - 1; ++k) twiddles[k] = powers[block * (R - 1) + k];
  }
  const auto body = [&](Pt(&own)[R], Pt(&mirror)[R]) {
    if constexpr (std::is_pointer_v<Powers>) {
      step<D>(f, own, &twiddles[0]);
      if constexpr (Outer::sides == 2) step<D>(f, mirror, &twiddles[0]);
    } else {
      step<D>(f, own, powers);
    }
  };
  const uint32_t first = index + block * stride * (R - 1);
  if constexpr (D == Direction::forward) {
    update<R>(outer, inner, first, stride, body);
  } else {
    update<R>(inner, outer, first, stride, body);
  }
}

template <Direction D, int R, class Outer, class Inner, class Powers>
__device__ __forceinline__ void run_stage(const Field& f, const Outer& outer, const Inner& inner,
                                          uint32_t points, uint32_t stride, Powers powers) {
#pragma unroll 1
  for (uint32_t i = threadIdx.x; i < points / R; i += blockDim.x) {
    run_butterfly<D, R>(f, outer, inner, i, stride, powers);
  }
  __syncthreads();
}

extern __shared__ TwoPoints shared_memory[];

}  // namespace moduli::detail::weighted::cuda
