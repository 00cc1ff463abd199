// The line kernel, which multiplies, and the middle kernel on either side of it.
#pragma once

#include "mersenne/cuda_stages.cuh"

namespace moduli::detail::weighted::cuda {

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

/// One block for each pair of lines (x) and prime (y). An operand lies as [prime][pair][leaf][block].
template <Product P>
__global__ void __launch_bounds__(most_threads)
    multiply_lines(const __grid_constant__ Job job, Pt* by, const Pt* minus) {
  if (P != Product::keep && blockIdx.x + blockIdx.y + threadIdx.x == 0) {
    job.script->current = job.script->list[job.script->next++];
  }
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
  const auto operand = Operand<Pt>{by, minus, 2 * points / leaf_radix}.moved(std::size_t{2} * table * points);

  with_radix<MODULI_LINE_RADICES>(stages.at[0].radix, [&](auto radix) {
    run_stage<Direction::forward, radix.value>(f, global, shared, points, stages.at[0].stride, twiddles);
  });
  for (int i = 1; i < stages.count; ++i) {
    run_stage<Direction::forward, 8>(f, shared, shared, points, stages.at[i].stride,
                                     twiddles + stages.at[i].first_twiddle);
  }
#pragma unroll 1
  for (uint32_t block = threadIdx.x; block < points / leaf_radix; block += blockDim.x) {
    update<leaf_radix>(shared, shared, block * leaf_radix, 1, [&](auto& own, auto& mirror) {
      leaf_block<P>(f, own, mirror, seeds[block], operand.moved(2 * block));
    });
  }
  if (P == Product::keep) return;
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

}  // namespace moduli::detail::weighted::cuda
