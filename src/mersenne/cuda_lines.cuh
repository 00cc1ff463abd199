// The line kernel, which multiplies, and the middle kernel on either side of it.
#pragma once

#include "mersenne/cuda_job.cuh"

namespace moduli::detail::weighted::cuda {

template <class Pt>
struct alignas(16) TwoPoints {
  Pt at[2];
};

/// In shared memory, for points so small that one access moves both.
template <class Pt>
struct InterleavedLines {
  static constexpr int sides = 2;
  TwoPoints<Pt>* points;
  __device__ InterleavedLines from(uint32_t index) const { return {points + offset(index)}; }
  __device__ uint32_t offset(uint32_t index) const { return padded(index, 0); }
  __device__ void load(uint32_t at, Pt& own, Pt& mirror) const {
    const TwoPoints<Pt> both = points[at];
    own = both.at[0];
    mirror = both.at[1];
  }
  __device__ void store(uint32_t at, Pt own, Pt mirror) const { points[at] = {{own, mirror}}; }
};

enum class Memory { shared, global };

template <class Pt, Memory Where>
struct Lines {
  static constexpr int sides = 2;
  Pt* own_line;
  Pt* mirror_line;
  __device__ Lines from(uint32_t index) const {
    return {own_line + offset(index), mirror_line + offset(index)};
  }
  __device__ uint32_t offset(uint32_t index) const {
    return Where == Memory::shared ? padded(index, 0) : index;
  }
  __device__ void load(uint32_t at, Pt& own, Pt& mirror) const {
    own = Where == Memory::shared ? own_line[at] : read_once(own_line + at);
    mirror = exchange_parts(Where == Memory::shared ? mirror_line[at] : read_once(mirror_line + at));
  }
  __device__ void store(uint32_t at, Pt own, Pt mirror) const {
    own_line[at] = own;
    mirror_line[at] = exchange_parts(mirror);
  }
};

/// What a line pass does. An operand lies as [prime][pair][leaf][block].
template <class Pt>
struct LineTask {
  Product product;
  Pt* by;
  const Pt* minus;
};

template <class System>
std::size_t operand_points(const Shape& shape) {
  return std::size_t{2} * System::primes * shape.pairs() * shape.line.points;
}

/// The product of one pair of lines of `Points` points, for one prime. They start and end at `home`.
template <uint32_t Points, class Field, class Work>
class PairProduct {
  using Pt = Point<Field>;
  static constexpr uint32_t blocks = Points / leaf_radix;

 public:
  /// `index` counts the pairs of all the primes.
  __device__ PairProduct(const Field& f, const Plan<typename Field::System>& plan, uint32_t index,
                         const LineTask<Pt>& task, const Work& work, Crew crew)
      : f_(f),
        stages_(plan.shape.line),
        twiddles_(reinterpret_cast<const Twiddle<Field>*>(plan.line_twiddles) +
                  index * plan.shape.line_twiddles),
        seeds_(reinterpret_cast<const Pt*>(plan.leaf_seeds) + index * blocks),
        index_(index),
        task_(task),
        work_(work),
        crew_(crew) {}

  /// From the level whose blocks have `Size` points down to the leaves, and back.
  template <uint32_t Size = Points, int Level = 0, class Home>
  __device__ __forceinline__ void run(const Home& home, Await whom = Await::nobody) const {
    if constexpr (Size == leaf_radix) {
      multiply_leaves();
    } else {
      // As in make_shape, the small radix is first. A power of 8 is 1 modulo 7.
      constexpr int radix = Size % 7 == 1 ? 8 : Size % 7;
      constexpr uint32_t stride = Size / radix;
      constexpr Await inner = await_within(radix, stride);
      const Twiddle<Field>* table = twiddles_ + (Level == 0 ? 0 : stages_.at[Level].first_twiddle);
      run_stage<Direction::forward, radix>(f_, home, work_, crew_, Points, stride, table, whom);
      run<stride, Level + 1>(work_, inner);
      if (task_.product == Product::keep) return;
      asm volatile("" : "+l"(table));  // Or the twiddles would stay in registers all the while.
      run_stage<Direction::inverse, radix>(f_, home, work_, crew_, Points, stride, table, inner);
    }
  }

 private:
  __device__ __forceinline__ void multiply_leaves() const {
    Pt seed = read_table(seeds_ + crew_.index % blocks);
    __syncwarp();  // The stage before has blocks of 64 points at most.
    const auto multiply = [&](auto product) {
      const auto operand =
          Operand<Pt>{task_.by, task_.minus, 2 * blocks}.moved(std::size_t{2} * index_ * Points);
#pragma unroll 1
      for (uint32_t block = crew_.index; block < blocks; block += crew_.size) {
        if (block != crew_.index) seed = read_table(seeds_ + block);
        update<leaf_radix>(f_, work_, work_, block * leaf_radix, 1, [&](auto& own, auto& mirror) {
          leaf_block<product.value>(f_, own, mirror, seed, operand.moved(2 * block));
        });
      }
    };
    with_product(task_.product, multiply);
  }

  const Field& f_;
  const Stages& stages_;
  const Twiddle<Field>* twiddles_;
  const Pt* seeds_;
  uint32_t index_;
  const LineTask<Pt>& task_;
  Work work_;
  Crew crew_;
};

/// On doubles a thread has one butterfly of each stage. Exact blocks are kept small enough for three to
/// share.
template <class System>
MODULI_FN constexpr uint32_t line_threads(uint32_t points) {
  const uint32_t most = is_exact<System> ? 256 : most_threads<System>;
  const uint32_t butterflies = points / leaf_radix;
  return butterflies < warp_threads ? warp_threads : butterflies > most ? most : butterflies;
}

/// One block for each pair of lines (x) and prime (y).
template <class System, uint32_t Points>
__global__ void __launch_bounds__(most_threads<System>)
    multiply_lines(const __grid_constant__ Job<System> job,
                   const __grid_constant__ LineTask<PointOf<System>> task) {
  using Pt = PointOf<System>;
  using Field = typename System::ScalarField;
  const Plan<System>& plan = job.plan;
  const uint32_t prime = System::primes == 1 ? 0 : blockIdx.y;
  const Field f(plan.constants[prime]);
  const LinePair pair = plan.pairs[blockIdx.x];
  Pt* plane = job.data + prime * plan.shape.points();
  const auto work = [] {
    if constexpr (sizeof(Pt) == 8) {
      return InterleavedLines<Pt>{shared_memory<TwoPoints<Pt>>()};
    } else {
      return Lines<Pt, Memory::shared>{shared_memory<Pt>(), shared_memory<Pt>() + padded(Points, 0)};
    }
  }();
  constexpr uint32_t threads = line_threads<System>(Points);
  const PairProduct<Points, Field, decltype(work)> product(f, plan, prime * plan.pair_groups + blockIdx.x,
                                                           task, work, {threadIdx.x % threads, threads});
  await_inputs();
  product.run(Lines<Pt, Memory::global>{plane + pair.own * Points, plane + pair.mirror * Points});
}

/// One thread for each butterfly (x) and prime (y).
template <class System, Direction D>
__global__ void middle_stage(const __grid_constant__ Job<System> job, int level) {
  const Shape& shape = job.plan.shape;
  const Stage& stage = shape.middle.at[level];
  const GlobalTile<PointOf<System>> plane{job.data + blockIdx.y * shape.points(), 0, 1};
  await_inputs();
  run_stage<D, 8>(typename System::ScalarField(job.plan.constants[blockIdx.y]), plane, plane,
                  {blockIdx.x * blockDim.x + threadIdx.x, gridDim.x * blockDim.x}, shape.points(),
                  stage.stride * shape.line.points,
                  job.plan.shared_twiddles + blockIdx.y * shape.shared_twiddles + stage.first_twiddle,
                  Await::nobody);
}

}  // namespace moduli::detail::weighted::cuda
