// The exact column kernel: the last stages of one squaring, its carries, and the first stages of the next.
#pragma once

#include "mersenne/cuda_lines.cuh"
#include "moduli/core/weighted/field31.hpp"

namespace moduli::detail::weighted::cuda {

/// A block's columns, for all the primes, in shared memory. In the stages threadIdx.y is the prime. In the
/// carries a thread takes cells: two adjacent points, whose four words can absorb a carry.
class Tile {
  using Field = Primes31::ScalarField;
  using Pt = Point<Field>;
  using Cell = TwoPoints<Pt>;
  using Place = WordPlace<Field>;
  using Column = Place::Column;
  static constexpr int primes = Primes31::primes;
  static constexpr int cell_words = absorbing_words;

 public:
  __device__ Tile(const Job<Primes31>& job, uint32_t tile)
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
    const SharedTile<Pt> shared = shared_plane(threadIdx.y);
    const auto* twiddles = plan_.shared_twiddles + threadIdx.y * plan_.shape.shared_twiddles;
    const auto root = [&] {
      with_root_radix<Primes31>(stages.at[0].radix, [&](auto radix) {
        run_root<D, radix.value>(f, shared, stages.at[0].stride << job_.tile_shift);
      });
    };
    if constexpr (D == Direction::forward) root();
    run_column_stages<D, MODULI_COLUMN_RADICES>(f, stages, twiddles, job_.tile_shift, shared,
                                                global_plane(threadIdx.y));
    if constexpr (D == Direction::inverse) root();
  }

  /// Leaves in each cell its digits and the carry from the cell before it. The last cell of each row gives
  /// its carry to the next tile.
  __device__ void to_digits(const Relay& relay, const Finish& finish) const {
    const Field fields[primes] = {Field(plan_.constants[0]), Field(plan_.constants[1]),
                                  Field(plan_.constants[2])};
    Watch<Field> watch;
    // Of the addend's word among the words of this thread's cells.
    const uint32_t addend_word = finish.addend.word - (2 * first_column_ + cell_words * cell_in_row_);
    for_each_cell(
        on_the_way_out, finish.rows,
        [&](uint32_t index, uint32_t row, const auto& row_weight, const auto& columns) {
          Cell cell[primes];
          MODULI_UNROLL
          for (int i = 0; i < primes; ++i) cell[i] = shared_cell<Cell>(i, index);
          std::int64_t carry = 0;
          std::int64_t digits[cell_words];
          MODULI_UNROLL
          for (int w = 0; w < cell_words; ++w) {
            const Place place(plan_.sizes, row_weight, columns[w]);
            const uint32_t residues[primes] = {word(cell[0], w), word(cell[1], w), word(cell[2], w)};
            if (row == finish.addend.row && addend_word == w) carry += finish.addend.value;
            digits[w] = place.digit(place.unweigh(fields, residues, row_weight, columns[w], watch), carry);
          }
          if (cell_in_row_ == cells_per_row() - 1) relay.giver<1>(row)(0, 2 * carry);
          shared_cell<longlong2>(0, index) = {digits[0], digits[2]};
          shared_cell<longlong2>(1, index) = {digits[1], digits[3]};
          shared_cell<std::int64_t>(2, index) = __shfl_up_sync(whole_warp, carry, 1);
        });
  }

  /// Completes the digits, or with `entering` reads them, and weighs them, or with `resting` writes them.
  /// At rest, a point's two digits take its first two primes' places.
  __device__ void from_digits(bool entering, bool resting, const Relay& relay) const {
    const auto incoming = [&](uint32_t row) {
      std::int64_t doubled[1];
      relay.take(row, doubled);
      return doubled[0] >> 1;
    };
    for_each_cell(on_the_way_in, on_the_way_in,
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
                    MODULI_UNROLL
                    for (int w = 0; w < cell_words; ++w) digits[w] = place(w).absorb(w, digits[w], carry);
                    if (resting) {
                      global_cell(0, index) = {digits[0], digits[2]};
                      global_cell(1, index) = {digits[1], digits[3]};
                      return;
                    }
                    MODULI_UNROLL
                    for (int i = 0; i < primes; ++i) {
                      const Field f(plan_.constants[i]);
                      Cell cell;
                      MODULI_UNROLL
                      for (int w = 0; w < cell_words; ++w) {
                        word(cell, w) = place(w).weigh(f, i, digits[w], row_weight, columns[w]);
                      }
                      shared_cell<Cell>(i, index) = cell;
                    }
                  });
  }

 private:
  __device__ uint32_t cells_per_row() const { return 1U << (job_.tile_shift - 1); }
  __device__ SharedTile<Pt> shared_plane(uint32_t prime) const {
    return {shared_memory<Pt>() + prime * (points_ + points_ / 8), job_.tile_shift};
  }
  __device__ GlobalTile<Pt> global_plane(uint32_t prime) const {
    return {job_.data + prime * plan_.shape.points() + first_column_, job_.tile_shift, plan_.shape.columns()};
  }
  template <class T>
  __device__ T& shared_cell(int prime, uint32_t index) const {
    const SharedTile<Pt> plane = shared_plane(prime);
    return *reinterpret_cast<T*>(plane.points + plane.offset(index));
  }
  __device__ longlong2& global_cell(int prime, uint32_t index) const {
    const GlobalTile<Pt> plane = global_plane(prime);
    return *reinterpret_cast<longlong2*>(plane.points + plane.offset(index));
  }
  __device__ static uint32_t& word(Cell& cell, int w) {
    return w % 2 == 0 ? cell.at[w / 2].re : cell.at[w / 2].im;
  }

  // A thread keeps to the same columns, and a tile's cells fill whole warps.
  template <class Body>
  __device__ __forceinline__ void for_each_cell(Weighing way, Weighing rows, const Body& body) const {
    Column columns[cell_words];
    MODULI_UNROLL
    for (int w = 0; w < cell_words; ++w) {
      columns[w] = reinterpret_cast<const Column*>(
          plan_.column_weights[way])[2 * first_column_ + cell_words * cell_in_row_ + w];
    }
#pragma unroll 1
    for (uint32_t index = 2 * thread_; index < points_; index += 2 * primes * blockDim.x) {
      const uint32_t row = index >> job_.tile_shift;
      const Place::Row row_weight = plan_.row_weights[rows][row];
      body(index, row, row_weight, columns);
    }
  }

  const Job<Primes31>& job_;
  const Plan<Primes31>& plan_;
  uint32_t first_column_;
  uint32_t points_;
  uint32_t thread_;
  uint32_t cell_in_row_;
};

__global__ void __launch_bounds__(most_threads<Primes31>)
    carry_cells(const __grid_constant__ Job<Primes31> job, const ColumnTask<Primes31> task) {
  const Relay relay(job.carries, job.plan.shape.rows(), task.parity);
  const Tile tile(job, Relay::tile());
  await_inputs();
  if (task.entering == nullptr) {
    tile.transform<Direction::inverse>();
    const Finish finish = job.script->current[task.parity];
    __syncthreads();
    tile.to_digits(relay, finish);
    relay.await_first_reader();
  }
  if (Relay::only_gives()) {
    if (threadIdx.x + threadIdx.y == 0) job.script->advance(task.parity);
    return;
  }
  tile.from_digits(task.entering != nullptr, task.resting != nullptr, relay);
  if (task.resting == nullptr) tile.transform<Direction::forward>();
}

}  // namespace moduli::detail::weighted::cuda
