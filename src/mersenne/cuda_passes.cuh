// How the points move through a GPU. A squaring is two kernels, each one trip through memory: lines, then
// columns. The largest lengths add a middle kernel on either side of the lines.
#pragma once

#include <cstdint>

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

/// The points lie as [prime][row][column]. At rest, a point's two digits take its first two primes' places.
struct Job {
  Plan<Primes31> plan;
  Pt* data;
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

struct SharedLines {
  static constexpr int sides = 2;
  TwoPoints* points;
  __device__ uint32_t offset(uint32_t index) const { return padded(index, 0); }
  __device__ void load(uint32_t at, Pt& own, Pt& mirror) const {
    const TwoPoints both = points[at];
    own = both.at[0];
    mirror = both.at[1];
  }
  __device__ void store(uint32_t at, Pt own, Pt mirror) const { points[at] = {{own, mirror}}; }
};

struct GlobalLines {
  static constexpr int sides = 2;
  Pt* own_line;
  Pt* mirror_line;
  __device__ uint32_t offset(uint32_t index) const { return index; }
  __device__ void load(uint32_t at, Pt& own, Pt& mirror) const {
    own = own_line[at];
    mirror = exchange_parts(mirror_line[at]);
  }
  __device__ void store(uint32_t at, Pt own, Pt mirror) const {
    own_line[at] = own;
    mirror_line[at] = exchange_parts(mirror);
  }
};

/// Loads R points a side, calls body(own, mirror), and stores them.
template <int R, class From, class To, class Body>
__device__ __forceinline__ void update(const From& from, const To& to, uint32_t first, uint32_t stride,
                                       const Body& body) {
  Pt own[R];
  Pt mirror[R];
#pragma unroll
  for (int k = 0; k < R; ++k) from.load(from.offset(first) + k * from.offset(stride), own[k], mirror[k]);
  body(own, mirror);
#pragma unroll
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
#pragma unroll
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
  for (uint32_t i = threadIdx.x; i < points / R; i += blockDim.x)
    run_butterfly<D, R>(f, outer, inner, i, stride, powers);
  __syncthreads();
}

extern __shared__ TwoPoints shared_memory[];

/// One block for each pair of lines (x) and prime (y).
__global__ void __launch_bounds__(most_threads) square_lines(const __grid_constant__ Job job) {
  const Plan<Primes31>& plan = job.plan;
  const Stages& stages = plan.shape.line;
  const uint32_t points = stages.points;
  const Field f(plan.constants[blockIdx.y]);
  const uint32_t table = blockIdx.y * plan.pair_groups + blockIdx.x;
  const auto* twiddles =
      reinterpret_cast<const Twiddle<Field>*>(plan.line_twiddles) + table * plan.shape.line_twiddles;
  const Pt* seeds = reinterpret_cast<const Pt*>(plan.leaf_seeds) + table * (points / leaf_radix);
  const LinePair pair = plan.pairs[blockIdx.x];
  Pt* plane = job.data + blockIdx.y * plan.shape.points();
  const GlobalLines global{plane + pair.own * points, plane + pair.mirror * points};
  const SharedLines shared{shared_memory};

  with_radix<MODULI_LINE_RADICES>(stages.at[0].radix, [&](auto radix) {
    run_stage<Direction::forward, radix.value>(f, global, shared, points, stages.at[0].stride, twiddles);
  });
  for (int i = 1; i < stages.count; ++i) {
    run_stage<Direction::forward, 8>(f, shared, shared, points, stages.at[i].stride,
                                     twiddles + stages.at[i].first_twiddle);
  }
#pragma unroll 1
  for (uint32_t block = threadIdx.x; block < points / leaf_radix; block += blockDim.x) {
    update<leaf_radix>(shared, shared, block * leaf_radix, 1,
                       [&](auto& own, auto& mirror) { square_block(f, own, mirror, seeds[block]); });
  }
  __syncthreads();
  for (int i = stages.count - 1; i > 0; --i) {
    run_stage<Direction::inverse, 8>(f, shared, shared, points, stages.at[i].stride,
                                     twiddles + stages.at[i].first_twiddle);
  }
  with_radix<MODULI_LINE_RADICES>(stages.at[0].radix, [&](auto radix) {
    run_stage<Direction::inverse, radix.value>(f, global, shared, points, stages.at[0].stride, twiddles);
  });
}

/// One thread for each butterfly (x) and prime (y).
template <Direction D>
__global__ void middle_stage(const __grid_constant__ Job job, int level) {
  const Shape& shape = job.plan.shape;
  const Stage& stage = shape.middle.at[level];
  const GlobalTile plane{job.data + blockIdx.y * shape.points(), 0, 1};
  run_butterfly<D, 8>(Field(job.plan.constants[blockIdx.y]), plane, plane,
                      blockIdx.x * blockDim.x + threadIdx.x, stage.stride * shape.line.points,
                      job.plan.shared_twiddles + blockIdx.y * shape.shared_twiddles + stage.first_twiddle);
}

/// A block's columns, for all the primes, in shared memory. In the stages threadIdx.y is the prime. In the
/// carries a thread takes cells: two adjacent points, whose four words can absorb a carry.
class Tile {
  using Place = WordPlace<Field>;
  using Column = Place::Column;
  static constexpr int cell_words = absorbing_words;

 public:
  __device__ Tile(const Job& job, uint32_t tile)
      : job_(job),
        plan_(job.plan),
        first_column_(tile << job.tile_shift),
        points_(plan_.shape.rows() << job.tile_shift),
        thread_(threadIdx.y * blockDim.x + threadIdx.x),
        cell_in_row_(thread_ & (cells_per_row() - 1)) {}

  template <Direction D>
  __device__ void transform() const {
    const Stages& stages = plan_.shape.column;
    const Field f(plan_.constants[threadIdx.y]);
    const SharedTile shared = shared_plane(threadIdx.y);
    const auto* twiddles = plan_.shared_twiddles + threadIdx.y * plan_.shape.shared_twiddles;
#pragma unroll 1
    for (int i = 0; i < stages.count; ++i) {
      const int level = D == Direction::forward ? i : stages.count - 1 - i;
      const Stage& stage = stages.at[level];
      const uint32_t stride = stage.stride << job_.tile_shift;
      if (level == 0) {
        with_radix<MODULI_ROOT_RADICES>(stage.radix, [&](auto radix) {
          run_stage<D, radix.value>(f, shared, shared, points_, stride, NoTwiddles{});
        });
      } else if (level + 1 < stages.count) {
        with_radix<MODULI_COLUMN_RADICES>(stage.radix, [&](auto radix) {
          run_stage<D, radix.value>(f, shared, shared, points_, stride, twiddles + stage.first_twiddle);
        });
      } else {
        run_stage<D, 8>(f, shared, global_plane(threadIdx.y), points_, stride,
                        twiddles + stage.first_twiddle);
      }
    }
  }

  /// Leaves in each cell its digits and the carry from the cell before it. The last cell of each row gives
  /// its carry to `outgoing`, unless that is null.
  __device__ void to_digits(std::int64_t* outgoing, int parity) const {
    const Field fields[primes] = {Field(plan_.constants[0]), Field(plan_.constants[1]),
                                  Field(plan_.constants[2])};
    for_each_cell(
        on_the_way_out, [&](uint32_t index, uint32_t row, const auto& row_weight, const auto& columns) {
          TwoPoints cell[primes];
#pragma unroll
          for (int i = 0; i < primes; ++i) cell[i] = shared_cell<TwoPoints>(i, index);
          std::int64_t carry = 0;
          std::int64_t digits[cell_words];
#pragma unroll
          for (int w = 0; w < cell_words; ++w) {
            const Place place(plan_.sizes, row_weight, columns[w]);
            const uint32_t residues[primes] = {word(cell[0], w), word(cell[1], w), word(cell[2], w)};
            digits[w] = place.digit(place.unweigh(fields, residues, row_weight, columns[w]), carry);
          }
          if (outgoing != nullptr && cell_in_row_ == cells_per_row() - 1) {
            static_cast<volatile std::int64_t*>(outgoing)[row] = 2 * carry + parity;
          }
          shared_cell<longlong2>(0, index) = {digits[0], digits[2]};
          shared_cell<longlong2>(1, index) = {digits[1], digits[3]};
          shared_cell<std::int64_t>(2, index) = __shfl_up_sync(~0U, carry, 1);
        });
  }

  /// Completes the digits, or with `entering` reads them, and weighs them, or with `resting` writes them.
  /// incoming(row) is the carry into the tile.
  template <class Incoming>
  __device__ void from_digits(bool entering, bool resting, const Incoming& incoming) const {
    for_each_cell(on_the_way_in,
                  [&](uint32_t index, uint32_t row, const auto& row_weight, const auto& columns) {
                    const auto place = [&](int w) { return Place(plan_.sizes, row_weight, columns[w]); };
                    std::int64_t carry = 0;
                    longlong2 even;
                    longlong2 odd;
                    if (entering) {
                      even = global_cell(0, index);
                      odd = global_cell(1, index);
                    } else {
                      even = shared_cell<longlong2>(0, index);
                      odd = shared_cell<longlong2>(1, index);
                      carry = cell_in_row_ == 0 ? incoming(row) : shared_cell<std::int64_t>(2, index);
                    }
                    std::int64_t digits[cell_words] = {even.x, odd.x, even.y, odd.y};
#pragma unroll
                    for (int w = 0; w < cell_words; ++w) digits[w] = place(w).absorb(w, digits[w], carry);
                    if (resting) {
                      global_cell(0, index) = {digits[0], digits[2]};
                      global_cell(1, index) = {digits[1], digits[3]};
                      return;
                    }
#pragma unroll
                    for (int i = 0; i < primes; ++i) {
                      const Field f(plan_.constants[i]);
                      TwoPoints cell;
#pragma unroll
                      for (int w = 0; w < cell_words; ++w)
                        word(cell, w) = place(w).weigh(f, i, digits[w], row_weight, columns[w]);
                      shared_cell<TwoPoints>(i, index) = cell;
                    }
                  });
  }

 private:
  __device__ uint32_t cells_per_row() const { return 1U << (job_.tile_shift - 1); }
  __device__ SharedTile shared_plane(uint32_t prime) const {
    return {reinterpret_cast<Pt*>(shared_memory) + prime * (points_ + points_ / 8), job_.tile_shift};
  }
  __device__ GlobalTile global_plane(uint32_t prime) const {
    return {job_.data + prime * plan_.shape.points() + first_column_, job_.tile_shift, plan_.shape.columns()};
  }
  template <class T>
  __device__ T& shared_cell(int prime, uint32_t index) const {
    const SharedTile plane = shared_plane(prime);
    return *reinterpret_cast<T*>(plane.points + plane.offset(index));
  }
  __device__ longlong2& global_cell(int prime, uint32_t index) const {
    const GlobalTile plane = global_plane(prime);
    return *reinterpret_cast<longlong2*>(plane.points + plane.offset(index));
  }
  __device__ static uint32_t& word(TwoPoints& cell, int w) {
    return w % 2 == 0 ? cell.at[w / 2].re : cell.at[w / 2].im;
  }

  // A thread keeps to the same columns, and a tile's cells fill whole warps.
  template <class Body>
  __device__ __forceinline__ void for_each_cell(Weighing way, const Body& body) const {
    Column columns[cell_words];
#pragma unroll
    for (int w = 0; w < cell_words; ++w) {
      columns[w] = reinterpret_cast<const Column*>(
          plan_.column_weights[way])[2 * first_column_ + cell_words * cell_in_row_ + w];
    }
#pragma unroll 1
    for (uint32_t index = 2 * thread_; index < points_; index += 2 * primes * blockDim.x) {
      const uint32_t row = index >> job_.tile_shift;
      const Place::Row row_weight = plan_.row_weights[way][row];
      body(index, row, row_weight, columns);
    }
  }

  const Job& job_;
  const Plan<Primes31>& plan_;
  uint32_t first_column_;
  uint32_t points_;
  uint32_t thread_;
  uint32_t cell_in_row_;
};

struct ColumnTask {
  bool entering;  // From digits at rest, with no carries.
  bool resting;   // To digits at rest.
  int parity;
  std::int32_t addend;
};

__device__ __forceinline__ std::int64_t await_carry(const volatile std::int64_t* slot, int parity) {
  std::int64_t tagged = *slot;
  while ((tagged & 1) != parity) tagged = *slot;
  return tagged >> 1;
}

/// One block for each tile, and one more. A block waits only for the carries of the one before it, which has
/// started earlier and waits for nothing until it has given them. Block 0 cannot have the last tile's, so it
/// only gives its own, and the extra block does that tile again.
__global__ void __launch_bounds__(most_threads)
    carry_columns(const __grid_constant__ Job job, const ColumnTask task) {
  const uint32_t rows = job.plan.shape.rows();
  const bool wraps = blockIdx.x + 1 == gridDim.x;
  const Tile tile(job, wraps ? 0 : blockIdx.x);
  if (!task.entering) {
    tile.transform<Direction::inverse>();
    tile.to_digits(wraps ? nullptr : job.carries + blockIdx.x * rows, task.parity);
    if (wraps) await_carry(job.carries, task.parity);  // Block 0 has read what this one will overwrite.
  }
  if (blockIdx.x == 0) return;
  const std::int64_t* incoming = job.carries + (blockIdx.x - 1) * rows;
  tile.from_digits(task.entering, task.resting, [&](uint32_t row) {
    const bool first_word = wraps && row == 0;
    const uint32_t from = first_word ? rows - 1 : row - (wraps ? 1 : 0);
    return await_carry(incoming + from, task.parity) + (first_word ? task.addend : 0);
  });
  if (task.resting) return;
  __syncthreads();
  tile.transform<Direction::forward>();
}

}  // namespace moduli::detail::weighted::cuda
