// What the kernels of a transform that spans many blocks are given.
#pragma once

#include "mersenne/cuda_stages.cuh"
#include "mersenne/engine.hpp"
#include "mersenne/limbs.hpp"

namespace moduli::detail::weighted::cuda {

using detail::cuda::await_inputs;

template <class System>
using PointOf = Point<typename System::ScalarField>;

/// What a step does beside the carries. On doubles the addend's place is a point, not a word.
struct Finish {
  Addend addend;
  Weighing rows;
};

template <class System>
Finish finish_of(const Plan<System>& plan, const Step& step) {
  WordSizes sizes = plan.sizes;
  if constexpr (!is_exact<System>) {
    const uint32_t points = sizes.words / 2;
    sizes = {points, 2 * sizes.small_bits + sizes.big_words / points, sizes.big_words % points};
  }
  return {place_addend(sizes, plan.shape.rows(), step.addend, step.addend_bit),
          step.tripled ? tripling : on_the_way_out};
}

inline Product product_of(const Step& step) {
  return step.by == Step::none ? Product::square : Product::multiply;
}

/// A graph's kernels have fixed arguments, so each column kernel brings up the next one's finish.
struct Script {
  Finish current[2];  // By parity.
  uint32_t next;
  float roundoff;
  Finish list[longest_run + 1];

  __device__ void advance(int parity) { current[1 - parity] = list[next++]; }
};

/// The points lie as [prime][row][column].
template <class System>
struct Job {
  Plan<System> plan;
  PointOf<System>* data;
  Script* script;
  std::int64_t* carries;  // For each tile and row. The lowest bit is the parity of the step that wrote them.
  uint32_t tile_shift;    // A tile has 2^tile_shift columns.
};

template <class System>
struct ColumnTask {
  using Digit = typename System::SavedDigit;
  const Digit* entering = nullptr;  // From these digits, with no carries.
  Digit* resting = nullptr;         // To these.
  int parity = 0;
};

/// A column kernel has one block for each tile, and one more. A block waits only for the carries of the one
/// before it, which has started earlier. Block 0 cannot have the last tile's, so it only gives its own, and
/// the extra block does that tile again.
class Relay {
 public:
  __device__ Relay(std::int64_t* carries, uint32_t rows, int parity)
      : own_(carries + blockIdx.x * rows), first_(carries), rows_(rows), parity_(parity) {}

  __device__ static bool only_gives() { return blockIdx.x == 0; }
  __device__ static bool wraps() { return blockIdx.x + 1 == gridDim.x; }
  __device__ static uint32_t tile() { return wraps() ? 0 : blockIdx.x; }

  /// give(k, carry) is for row `first` + k rows / N, where a thread has N. The carry's lowest bit must be 0.
  template <int N>
  __device__ auto giver(uint32_t first) const {
    std::int64_t* slots = own_ + slot<N>(first);
    asm("" : "+l"(slots));  // Or it is worked out again for each k.
    return [this, slots](int k, std::int64_t carry) {
      if (!wraps())
        asm volatile("st.relaxed.gpu.global.b64 [%0], %1;" ::"l"(slots + k * run), "l"(carry | parity_));
    };
  }

  /// Into those N rows. The extra block takes each from the row before.
  template <int N>
  __device__ __forceinline__ void take(uint32_t first, std::int64_t (&carries)[N]) const {
    const uint32_t source = wraps() ? (first == 0 ? rows_ / N : first) - 1 : first;
    const std::int64_t* slots = own_ - rows_ + slot<N>(source);
    for (int stale = 1; stale % 2 != 0;) {
      stale = 0;
      MODULI_UNROLL
      for (int k = 0; k < N; ++k) {
        carries[k] = read(slots + k * run) ^ parity_;
        stale |= static_cast<int>(carries[k]);
      }
    }
    if (source <= first) return;
    const std::int64_t last = carries[N - 1];
    MODULI_UNROLL
    for (int k = N - 1; k > 0; --k) carries[k] = carries[k - 1];
    carries[0] = last;
  }

  /// Until block 0 has read what the extra block will overwrite.
  __device__ void await_first_reader() const {
    while (wraps() && (read(first_) & 1) != parity_) {
    }
  }

 private:
  // So many adjacent rows lie together, and a thread's own are at fixed distances.
  static constexpr uint32_t run = 8;
  template <int N>
  __device__ static uint32_t slot(uint32_t first) {
    return first / run * run * N + first % run;
  }

  __device__ static std::int64_t read(const std::int64_t* slot) {
    std::int64_t value;
    asm volatile("ld.relaxed.gpu.global.b64 %0, [%1];" : "=l"(value) : "l"(slot));
    return value;
  }

  std::int64_t* own_;
  const std::int64_t* first_;
  uint32_t rows_;
  uint32_t parity_;
};

}  // namespace moduli::detail::weighted::cuda
