// The column kernel on doubles. The root of one squaring, its carries and the root of the next are all done
// in registers.
#pragma once

#include "mersenne/cuda_carries.cuh"

namespace moduli::detail::weighted::cuda {

template <int Root>
__global__ void __launch_bounds__(most_threads<Doubles>)
    carry_points(const __grid_constant__ Job<Doubles> job, const ColumnTask<Doubles> task) {
  const Plan<Doubles>& plan = job.plan;
  const Stages& stages = plan.shape.column;
  const RealField f(plan.constants[0]);
  const uint32_t shift = job.tile_shift;
  const uint32_t first_column = Relay::tile() << shift;
  const SharedTile<RealPoint> tile{shared_memory<RealPoint>(), shift};
  const GlobalTile<RealPoint> home{job.data + first_column, shift, plan.shape.columns()};
  const Relay relay(job.carries, stages.points, task.parity);
  Carrier carrier(plan, first_column + (threadIdx.x & ((1 << shift) - 1)), 1 << shift);

  await_inputs();
  const float known_roundoff = job.script->roundoff;
  if (task.entering == nullptr) {
    run_column_stages<Direction::inverse, 8, 4, 2>(f, stages, plan.shared_twiddles, shift, tile, home);
    __syncthreads();
  }
  const uint32_t stride = stages.at[0].stride << shift;
  if (threadIdx.x < stride) {
    const Carrier::Rows rows{threadIdx.x >> shift, stages.at[0].stride};
    RealPoint* const own = tile.points + tile.offset(threadIdx.x);
    RealPoint x[Root];
    if (task.entering != nullptr) {
      carrier.enter(x, rows, task.entering);
    } else {
      MODULI_UNROLL
      for (int k = 0; k < Root; ++k) x[k] = own[k * tile.offset(stride)];
      merge(f, x, NoTwiddles{});
      const auto give = relay.giver<Root>(rows.first);
      // A whole number below 2^52 has a last bit of 0. A larger carry fails the run, but must not hang it.
      carrier.release(x, rows, job.script->current[task.parity],
                      [&](int k, double carry) { give(k, __double_as_longlong(carry) & ~1LL); });
      carrier.report(&job.script->roundoff, known_roundoff);
      if (carrier.starts_group() && !Relay::only_gives()) {
        std::int64_t carries[Root];
        relay.take(rows.first, carries);
        MODULI_UNROLL
        for (int k = 0; k < Root; ++k) x[k].re += __longlong_as_double(carries[k]);
      }
      __syncwarp();
    }
    if (Relay::only_gives()) {
      if (threadIdx.x == 0) job.script->advance(task.parity);
    } else if (task.resting != nullptr) {
      carrier.rest(x, rows, task.resting);
    } else {
      carrier.absorb<true>(x, rows);
      split(f, x, NoTwiddles{});
      MODULI_UNROLL
      for (int k = 0; k < Root; ++k) own[k * tile.offset(stride)] = x[k];
    }
  }
  if (Relay::only_gives() || task.resting != nullptr) return;
  if (task.entering == nullptr && threadIdx.x + 1 == blockDim.x) relay.await_first_reader();
  run_column_stages<Direction::forward, 8, 4, 2>(f, stages, plan.shared_twiddles, shift, tile, home);
}

}  // namespace moduli::detail::weighted::cuda
