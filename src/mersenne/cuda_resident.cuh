// The resident kernel: one block takes a small residue through a whole run, in its shared memory.
#pragma once

#include "mersenne/cuda_carries.cuh"
#include "mersenne/cuda_lines.cuh"

namespace moduli::detail::weighted::cuda {

struct ResidentStep {
  LineTask<RealPoint> lines;
  Finish finish;
};

/// A parcel holds this, then the digits, and then the steps.
struct alignas(16) Order {
  Plan<Doubles> plan;
  uint32_t steps;
  float roundoff;
};

class Resident {
  // Of a column, in one thread's hands in the carries.
  static constexpr int held = 2;

  struct alignas(16) Fixed {
    Order order;
    ResidentStep steps[2];  // By parity.
  };
  static_assert(sizeof(Fixed) <= Residence::fixed_bytes);

 public:
  __device__ explicit Resident(Order* parcel) : parcel_(parcel) {
    copy_words(&fixed().order, parcel);
    __syncthreads();
  }

  __device__ __forceinline__ void run() const {
    const uint32_t count = fixed().order.steps;
    const auto* steps = reinterpret_cast<const ResidentStep*>(digits() + plan().sizes.words);
    copy_words(fixed().steps, steps);
    Carrier carrier(plan(), threadIdx.x & (columns() - 1), Residence::group_columns);
    for_each_hand([&](auto& x, Carrier::Rows rows) {
      carrier.enter(x, rows, digits());
      carrier.absorb<true>(x, rows);
    });
#pragma unroll 1
    for (uint32_t i = 0; i < count; ++i) {
      // The next step comes from the host's memory, and has this one's lines to arrive in.
      const bool fetches = i + 1 < count && threadIdx.x < sizeof(ResidentStep) / sizeof(uint32_t);
      const uint32_t fetched = fetches ? reinterpret_cast<const uint32_t*>(steps + i + 1)[threadIdx.x] : 0;
      const ResidentStep& step = fixed().steps[i % 2];
      transform_columns<Direction::forward>();
      __syncthreads();
      with_radix<MODULI_RESIDENT_LINES>(columns(),
                                        [&](auto points) { multiply_lines<points.value>(step.lines); });
      if (step.lines.product == Product::keep) return;
      if (fetches) reinterpret_cast<uint32_t*>(&fixed().steps[1 - i % 2])[threadIdx.x] = fetched;
      __syncthreads();
      transform_columns<Direction::inverse>();
      __syncthreads();
      carry(carrier, step.finish, i + 1 == count);
    }
    carrier.report(&fixed().order.roundoff, 0);
    __syncthreads();
    if (threadIdx.x == 0) parcel_->roundoff = fixed().order.roundoff;
  }

 private:
  __device__ static Fixed& fixed() { return *shared_memory<Fixed>(); }
  __device__ static const Plan<Doubles>& plan() { return fixed().order.plan; }
  __device__ static uint32_t columns() { return plan().shape.line.points; }
  __device__ static SharedTile<RealPoint> tile() { return {reinterpret_cast<RealPoint*>(&fixed() + 1), 0}; }
  __device__ float* digits() const { return reinterpret_cast<float*>(parcel_ + 1); }

  template <class T>
  __device__ static void copy_words(T* to, const T* from) {
    for (uint32_t i = threadIdx.x; i < sizeof(T) / sizeof(uint32_t); i += blockDim.x) {
      reinterpret_cast<uint32_t*>(to)[i] = reinterpret_cast<const uint32_t*>(from)[i];
    }
  }

  // A column has two stages, and all the columns are one tile.
  template <Direction D>
  __device__ __forceinline__ static void transform_columns() {
    const RealField f(plan().constants[0]);
    const Stages& stages = plan().shape.column;
    const auto root = [&] {
      with_radix<2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, largest_root>(
          stages.at[0].radix, [&](auto radix) { run_root<D, radix.value>(f, tile(), 8 * columns()); });
    };
    if constexpr (D == Direction::forward) root();
    run_stage<D, 8>(f, tile(), tile(), whole_block(), stages.points * columns(), columns(),
                    plan().shared_twiddles + stages.at[1].first_twiddle,
                    D == Direction::forward ? Await::block : Await::nobody);
    if constexpr (D == Direction::inverse) root();
  }

  // A part of a warp takes each pair.
  template <uint32_t Points>
  __device__ __forceinline__ static void multiply_lines(const LineTask<RealPoint>& task) {
    using Pair = Lines<RealPoint, Memory::shared>;
    constexpr uint32_t crew_size = Points / leaf_radix;
    const RealField f(plan().constants[0]);
    const uint32_t pairs = plan().shape.pairs();
    const auto line = [](uint32_t index) { return tile().from(index * Points).points; };
#pragma unroll 1
    for (uint32_t thread = threadIdx.x; thread / warp_threads * warp_threads < pairs * crew_size;
         thread += blockDim.x) {
      const uint32_t index = min(thread / crew_size, pairs - 1);
      const Crew crew{thread < pairs * crew_size ? thread % crew_size : crew_size, crew_size};
      const LinePair pair = plan().pairs[index];
      const uint32_t spare = plan().shape.rows() + (pair.own == 0 ? 0 : 1);
      const Pair work{line(pair.own), line(pair.own == pair.mirror ? spare : pair.mirror)};
      PairProduct<Points, RealField, Pair>(f, plan(), index, task, work, crew)
          .run(Pair{line(pair.own), line(pair.mirror)});
    }
  }

  // A thread keeps to one column, and the hands fill whole warps.
  template <class Body>
  __device__ __forceinline__ static void for_each_hand(const Body& body) {
    const uint32_t shift = log2_of(columns());
    const uint32_t step = plan().shape.rows() / held;
#pragma unroll 1
    for (uint32_t i = threadIdx.x; i < step << shift; i += blockDim.x) {
      update<held>(RealField(plan().constants[0]), tile(), tile(), i, step << shift,
                   [&](auto& x, auto& /*second*/) {
                     body(x, Carrier::Rows{i >> shift, step});
                   });
    }
  }

  __device__ __forceinline__ void carry(Carrier& carrier, const Finish& finish, bool resting) const {
    auto* carries = reinterpret_cast<double*>(tile().points + Residence::places(plan().shape));
    const uint32_t groups = plan().sizes.words / 2 / Residence::group_columns;
    const uint32_t in_row = columns() / Residence::group_columns;
    const uint32_t own = (threadIdx.x & (columns() - 1)) / Residence::group_columns;
    for_each_hand([&](auto& x, Carrier::Rows rows) {
      carrier.release(x, rows, finish, [&](int k, double carry) {
        const uint32_t next = rows[k] * in_row + own + 1;
        carries[next == groups ? 0 : next] = carry;
      });
    });
    __syncthreads();
    for_each_hand([&](auto& x, Carrier::Rows rows) {
      MODULI_UNROLL
      for (int k = 0; k < held; ++k) {
        if (carrier.starts_group()) x[k].re += carries[rows[k] * in_row + own];
      }
      if (resting) return carrier.rest(x, rows, digits());
      carrier.absorb<true>(x, rows);
    });
  }

  Order* parcel_;
};

/// The threads are a multiple of the columns.
__global__ void __launch_bounds__(most_threads<Doubles>) run_resident(std::byte* hold) {
  Resident(reinterpret_cast<Order*>(hold + reinterpret_cast<const uint32_t*>(hold)[blockIdx.x])).run();
}

}  // namespace moduli::detail::weighted::cuda
