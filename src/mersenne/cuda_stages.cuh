// How the points move through a GPU. A squaring is two kernels, each one trip through memory: lines, then
// columns. The largest lengths add a middle kernel on either side of the lines.
#pragma once

#include <cstdint>

#include "mersenne/cuda.hpp"
#include "moduli/core/weighted/leaves.hpp"
#include "platform/launch.cuh"

namespace moduli::detail::weighted::cuda {

using std::uint32_t;

inline constexpr uint32_t warp_threads = 32;
inline constexpr uint32_t whole_warp = ~0U;

template <class T>
__device__ T* shared_memory() {
  extern __shared__ uint4 block_memory[];
  return reinterpret_cast<T*>(block_memory);
}

/// A point is read once, so it leaves the first-level cache to the tables.
__device__ inline Complex<double> read_once(const Complex<double>* point) {
  const double2 parts = __ldcg(reinterpret_cast<const double2*>(point));
  return {parts.x, parts.y};
}
__device__ inline Complex<uint32_t> read_once(const Complex<uint32_t>* point) {
  const uint2 parts = __ldcg(reinterpret_cast<const uint2*>(point));
  return {parts.x, parts.y};
}

/// An entry that no kernel writes, so the load may be moved past stores and barriers.
template <class T>
__device__ __forceinline__ T read_table(const T* entry) {
  const auto bits = __ldg(reinterpret_cast<const std::conditional_t<sizeof(T) == 8, uint2, uint4>*>(entry));
  static_assert(sizeof(bits) == sizeof(T));
  T value;
  memcpy(&value, &bits, sizeof(T));
  return value;
}

// Where a stage finds or leaves its points. Each gives `sides` values at a place. Along a butterfly the
// offsets add up, offset(first + k stride) = offset(first) + offset(k stride), and for a whole stride they
// are linear.
template <class Pt>
struct SharedTile {
  static constexpr int sides = 1;
  Pt* points;
  uint32_t shift;
  __device__ SharedTile from(uint32_t index) const { return {points + offset(index), shift}; }
  __device__ uint32_t offset(uint32_t index) const { return padded(index, shift); }
  __device__ void load(uint32_t at, Pt& x, Pt& /*second*/) const { x = points[at]; }
  __device__ void store(uint32_t at, Pt x, Pt /*second*/) const { points[at] = x; }
};

template <class Pt>
struct GlobalTile {
  static constexpr int sides = 1;
  Pt* points;
  uint32_t shift, row_pitch;
  __device__ GlobalTile from(uint32_t index) const { return {points + offset(index), shift, row_pitch}; }
  __device__ uint32_t offset(uint32_t index) const {
    return (index >> shift) * row_pitch + (index & ((1 << shift) - 1));
  }
  __device__ void load(uint32_t at, Pt& x, Pt& /*second*/) const { x = read_once(points + at); }
  __device__ void store(uint32_t at, Pt x, Pt /*second*/) const { points[at] = x; }
};

/// Loads N points a side, calls body(own, mirror), and stores them.
template <int N, bool Linear = true, class Field, class From, class To, class Body>
__device__ __forceinline__ void update(const Field& /*of*/, const From& source, const To& to, uint32_t first,
                                       uint32_t stride, const Body& body) {
  const auto place = [&](const auto& space, int k) {
    return Linear ? k * space.offset(stride) : space.offset(k * stride);
  };
  Point<Field> own[N];
  Point<Field> mirror[N];
  MODULI_UNROLL
  for (int k = 0; k < N; ++k) source.from(first).load(place(source, k), own[k], mirror[k]);
  body(own, mirror);
  MODULI_UNROLL
  for (int k = 0; k < N; ++k) to.from(first).store(place(to, k), own[k], mirror[k]);
}

/// The logarithm of a power of two.
__device__ __forceinline__ uint32_t log2_of(uint32_t power) { return 31 - __builtin_clz(power); }

/// The threads that share some work. One whose index is past the work only keeps the barriers.
struct Crew {
  uint32_t index, size;
};
__device__ inline Crew whole_block() { return {threadIdx.x, blockDim.x}; }

/// Whose stores a stage must wait for.
enum class Await { nobody, warp, block };

__device__ __forceinline__ void await(Await whom) {
  if (whom == Await::block) __syncthreads();
  if (whom == Await::warp) __syncwarp();
}

/// Between a stage and the next one in. A thread takes eight points in both, unless the radix is odd, so a
/// short enough block of the tree stays with one warp.
MODULI_FN constexpr Await await_within(uint32_t radix, uint32_t stride) {
  return radix % 2 == 0 && radix * stride <= 8 * warp_threads ? Await::warp : Await::block;
}

/// `Count` butterflies whose points are interleaved.
template <Direction D, int R, int Count, class Field, class Powers>
__device__ __forceinline__ void step_each(const Field& f, Point<Field> (&x)[R * Count], Powers powers) {
  MODULI_UNROLL
  for (int j = 0; j < Count; ++j) {
    Point<Field> one[R];
    MODULI_UNROLL
    for (int k = 0; k < R; ++k) one[k] = x[k * Count + j];
    step<D>(f, one, powers);
    MODULI_UNROLL
    for (int k = 0; k < R; ++k) x[k * Count + j] = one[k];
  }
}

/// `outer` is the side towards the digits, `inner` towards the leaves.
template <Direction D, int R, class Field, class Outer, class Inner>
__device__ __forceinline__ void run_stage(const Field& f, const Outer& outer, const Inner& inner, Crew crew,
                                          uint32_t points, uint32_t stride, const Twiddle<Field>* table,
                                          Await whom) {
  constexpr int count = 8 % R == 0 ? 8 / R : 1;
  constexpr int taken = R * count;
  const uint32_t pitch = stride / count;
  const uint32_t block_shift = log2_of(pitch);
  const uint32_t end = points / taken;
  Twiddle<Field> powers[R - 1];
  const auto fetch = [&](uint32_t index) {
    const Twiddle<Field>* own = table + (min(index, end - 1) >> block_shift) * (R - 1);
    MODULI_UNROLL
    for (int k = 0; k < R - 1; ++k) powers[k] = read_table(own + k);
  };
  const auto body = [&](Point<Field>(&own)[taken], Point<Field>(&mirror)[taken]) {
    step_each<D, R, count>(f, own, &powers[0]);
    if constexpr (Outer::sides == 2) step_each<D, R, count>(f, mirror, &powers[0]);
  };
  fetch(crew.index);  // They arrive during the wait.
  await(whom);
#pragma unroll 1
  for (uint32_t i = crew.index; i < end;) {
    const uint32_t first = i + (i >> block_shift) * pitch * (taken - 1);
    if constexpr (D == Direction::forward) {
      update<taken, count == 1>(f, outer, inner, first, pitch, body);
    } else {
      update<taken, count == 1>(f, inner, outer, first, pitch, body);
    }
    i += crew.size;
    if (i >= end) break;
    fetch(i);
  }
}

/// The root of the tree, in place, between barriers.
template <Direction D, int R, class Field>
__device__ __forceinline__ void run_root(const Field& f, const SharedTile<Point<Field>>& tile,
                                         uint32_t stride) {
  __syncthreads();
#pragma unroll 1
  for (uint32_t i = threadIdx.x; i < stride; i += blockDim.x) {
    update<R>(f, tile, tile, i, stride, [&](auto& x, auto& /*second*/) { step<D>(f, x, NoTwiddles{}); });
  }
}

/// The stages below the root, for 2^shift columns. `last` is where the innermost one has its points.
template <Direction D, int... Radices, class Field, class Last>
__device__ __forceinline__ void run_column_stages(const Field& f, const Stages& stages,
                                                  const Twiddle<Field>* twiddles, uint32_t shift,
                                                  const SharedTile<Point<Field>>& tile, const Last& last) {
  const auto run = [&](auto radix, int level, const auto& inner, Await whom) {
    const Stage& stage = stages.at[level];
    run_stage<D, radix.value>(f, tile, inner, whole_block(), stages.points << shift, stage.stride << shift,
                              twiddles + stage.first_twiddle, whom);
  };
  const auto below = [&](int level) {
    return level == 0 ? Await::block : await_within(stages.at[level].radix, stages.at[level].stride << shift);
  };
  const int innermost = stages.count - 1;
  constexpr std::integral_constant<int, 8> eight;
  if constexpr (D == Direction::inverse) run(eight, innermost, last, Await::nobody);
#pragma unroll 1
  for (int i = 1; i < innermost; ++i) {
    const int level = D == Direction::forward ? i : innermost - i;
    const Await whom = below(D == Direction::forward ? level - 1 : level);
    with_radix<Radices...>(stages.at[level].radix, [&](auto radix) { run(radix, level, tile, whom); });
  }
  if constexpr (D == Direction::forward) run(eight, innermost, last, below(innermost - 1));
}

}  // namespace moduli::detail::weighted::cuda
