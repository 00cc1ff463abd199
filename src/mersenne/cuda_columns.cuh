// The column kernel: the last stages of one squaring, its carries, and the first stages of the next.
#pragma once

#include "mersenne/cuda_stages.cuh"

namespace moduli::detail::weighted::cuda {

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
        with_root_radix<Primes31>(stage.radix, [&](auto radix) {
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
    Watch<Field> watch;
    const Finish finish = job_.script->current;
    // Of the addend's word among the words of this thread's cells.
    const uint32_t addend_word = finish.addend.word - (2 * first_column_ + cell_words * cell_in_row_);
    for_each_cell(
        on_the_way_out, finish.rows,
        [&](uint32_t index, uint32_t row, const auto& row_weight, const auto& columns) {
          TwoPoints cell[primes];
          MODULI_UNROLL
          for (int i = 0; i < primes; ++i) cell[i] = shared_cell<TwoPoints>(i, index);
          std::int64_t carry = 0;
          std::int64_t digits[cell_words];
          MODULI_UNROLL
          for (int w = 0; w < cell_words; ++w) {
            const Place place(plan_.sizes, row_weight, columns[w]);
            const uint32_t residues[primes] = {word(cell[0], w), word(cell[1], w), word(cell[2], w)};
            if (row == finish.addend.row && addend_word == w) carry += finish.addend.value;
            digits[w] = place.digit(place.unweigh(fields, residues, row_weight, columns[w], watch), carry);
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
                      TwoPoints cell;
                      MODULI_UNROLL
                      for (int w = 0; w < cell_words; ++w) {
                        word(cell, w) = place(w).weigh(f, i, digits[w], row_weight, columns[w]);
                      }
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
    return await_carry(incoming + (wraps ? (row == 0 ? rows : row) - 1 : row), task.parity);
  });
  if (task.resting) return;
  __syncthreads();
  tile.transform<Direction::forward>();
}

}  // namespace moduli::detail::weighted::cuda
