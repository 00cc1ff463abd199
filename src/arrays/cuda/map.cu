// Elementwise work on a GPU.
#include <array>

#include "arrays/cuda/elements.cuh"
#include "platform/streams.hpp"

namespace moduli::detail::cuda {
namespace {

using Counter = unsigned long long;  // As the atomic functions spell it.

template <class T>
struct MapPass {
  MapJob job;
  Grid grid;
  Modulus<T> modulus;
  T generator;  // For square roots.
  Counter* first_failure;
};

/// A light operation needs 32 bytes of each array in flight to keep the memory busy, and an inversion shares
/// one run of Euclid's algorithm.
template <Op op, class T>
constexpr int elements_per_thread = op == Op::invert                 ? (sizeof(T) == 16 ? 4 : 16)
                                    : is_light(op) && sizeof(T) < 16 ? 32 / sizeof(T)
                                                                     : 1;

template <Op op, class T>
class MapWorker {
 public:
  static constexpr int K = elements_per_thread<op, T>;

  __device__ explicit MapWorker(const MapPass<T>& pass)
      : pass_(pass),
        job_(pass.job),
        indices_{std::size_t{blockIdx.x} * array_threads * K + threadIdx.x, array_threads, job_.space.count} {
  }

  __device__ __forceinline__ void run() {
    MODULI_UNROLL
    for (int i = 0; i < operands_of(op); ++i) read(pass_.grid, job_.operands[i], indices_, x_[i]);
    if (job_.moduli.data == nullptr) {
      with_one_modulus();
    } else {
      with_own_moduli();
    }
    if (job_.writes) write(pass_.grid, job_.out, indices_, x_[0]);
  }

 private:
  __device__ __forceinline__ void with_one_modulus() {
    if constexpr (op == Op::invert) {
      T room[K];
      MODULI_UNROLL
      for (T& x : x_[0]) x = residue_of(pass_.modulus, x, job_.operands[0]);
      if (invert_all(pass_.modulus, x_[0], room, K)) return;
    }
    MODULI_UNROLL
    for (int k = 0; k < K; ++k) x_[0][k] = evaluate(pass_.modulus, pass_.generator, k);
  }

  __device__ __forceinline__ void with_own_moduli() {
    if constexpr (op != Op::is_prime) {
      T moduli[K];
      read(pass_.grid, job_.moduli, indices_, moduli);
      // A block's elements often share a modulus, and then one warp's divisions serve them all.
      __shared__ alignas(16) std::byte first[sizeof(Modulus<T>)];
      if (threadIdx.x == 0) new (first) Modulus<T>(new_modulus(moduli[0]));
      __syncthreads();
      Modulus<T> m = *reinterpret_cast<const Modulus<T>*>(first);
      MODULI_UNROLL
      for (int k = 0; k < K; ++k) {
        if (moduli[k] != m.value()) m = new_modulus(moduli[k]);
        x_[0][k] = evaluate(m, op == Op::sqrt ? root_of_even_order(m) : 0, k);
      }
    }
  }

  __device__ __forceinline__ T evaluate(const Modulus<T>& m, T generator, int k) const {
    const auto operand = [&](int i) {
      return i < operands_of(op) ? residue_of(m, x_[i][k], job_.operands[i]) : T{0};
    };
    if constexpr (is_light(op)) {
      return combine<op>(m, operand(0), operand(1), operand(2));
    } else if constexpr (op == Op::agree) {
      return checked(operand(0) == operand(1), 0, k);
    } else if constexpr (op == Op::invert) {
      return inverse(m, operand(0), k);
    } else if constexpr (op == Op::pow) {
      const T positive = largest_positive<T>(job_.operands[1].element.is_signed);
      const T base = x_[1][k] > positive ? inverse(m, operand(0), k) : operand(0);
      return job_.writes ? raise(m, base, magnitude_of(x_[1][k], positive), job_.limbs, job_.limb_count) : 0;
    } else if constexpr (op == Op::sqrt) {
      if (generator == 0) return checked(false, 0, k);
      const T root = square_root_modulo(m, operand(0), m.value(), generator);
      return checked(m.mul(root, root) == operand(0), root, k);
    } else {
      return x_[0][k] <= largest_positive<T>(job_.operands[0].element.is_signed) &&
             moduli::is_prime(x_[0][k]);
    }
  }

  __device__ __noinline__ static Optional<T> inverse_of(T x, T m) { return invert(x, m); }

  __device__ T inverse(const Modulus<T>& m, T x, int k) const {
    const Optional<T> found = inverse_of(x, m.value());
    return checked(found.has_value(), found.value_or(0), k);
  }

  __device__ T checked(bool right, T result, int k) const {
    if (!right && indices_.has(k) && pass_.first_failure != nullptr)
      atomicMin(pass_.first_failure, indices_[k]);
    return result;
  }

  const MapPass<T>& pass_;
  const MapJob& job_;
  Indices<K> indices_;
  T x_[3][K];
};

template <Op op, class T>
__global__ void __launch_bounds__(array_threads) map_kernel(const __grid_constant__ MapPass<T> pass) {
  MapWorker<op, T>(pass).run();
}

struct SurveyPass {
  Grid grid;
  Access moduli;
  Counter* results;  // The first invalid index, then the complements of the bound's halves.
};

__global__ void __launch_bounds__(array_threads) survey_kernel(const __grid_constant__ SurveyPass pass) {
  const u128 positive = largest_positive<u128>(pass.moduli.element.is_signed);
  const std::size_t count = pass.grid.space.count;
  u128 bound = 0;
  for (std::size_t i = blockIdx.x * array_threads + threadIdx.x; i < count; i += gridDim.x * array_threads) {
    u128 m[1];
    read(pass.grid, pass.moduli, Indices<1>{i, 0, count}, m);
    if (m[0] - 1 >= positive) atomicMin(pass.results, i);
    bound |= m[0] - 1;
  }
  const Counter parts[2] = {halves(bound).low, halves(bound).high};
  for (int i = 0; i < 2; ++i) {
    if ((parts[i] & static_cast<volatile Counter*>(pass.results)[1 + i]) != 0)
      atomicAnd(&pass.results[1 + i], ~parts[i]);
  }
}

/// Runs launch(counters) on N counters that start with every bit set, and waits for them.
template <std::size_t N, class Queue>
std::array<Counter, N> with_counters(Device device, Stream stream, const Queue& launch) {
  std::array<Counter, N> results{};
  const std::shared_ptr<std::byte> counters = stream_allocate(sizeof results, device, stream);
  check(cudaMemsetAsync(counters.get(), 0xFF, sizeof results, stream));
  launch(reinterpret_cast<Counter*>(counters.get()));
  stream_copy(results.data(), counters.get(), sizeof results, device, stream);
  return results;
}

template <Op op, class T>
void queue(const MapJob& job, Counter* first_failure, Stream stream) {
  constexpr std::size_t per_block = array_threads * elements_per_thread<op, T>;
  const Modulus<T> m = first_modulus<T>(job);
  const MapPass<T> pass{job, job.space, m, op == Op::sqrt ? root_of_even_order(m) : 0, first_failure};
  Launch{(job.space.count + per_block - 1) / per_block, array_threads, stream}(map_kernel<op, T>, pass);
}

}  // namespace

std::size_t map(const MapJob& job, bool may_fail, Device device, Stream stream) {
  const DeviceScope scope(device);
  const auto launch = [&](Counter* first_failure) {
    with_constant<Op::reduce, Op::is_prime>(job.op, [&]<Op op>(std::integral_constant<Op, op> /*constant*/) {
      with_word(job.word_bytes(), [&]<class T>(T /*word*/) { queue<op, T>(job, first_failure, stream); });
    });
  };
  if (may_fail) return with_counters<1>(device, stream, launch)[0];
  launch(nullptr);
  return no_failure;
}

ModuliSurvey survey(const Space& space, const Access& moduli, Device device, Stream stream) {
  constexpr std::size_t most_blocks = 2048;
  const DeviceScope scope(device);
  const auto results = with_counters<3>(device, stream, [&](Counter* counters) {
    Launch{std::min(space.count / array_threads + 1, most_blocks), array_threads, stream}(
        survey_kernel, SurveyPass{space, moduli, counters});
  });
  return {joined({~results[2], ~results[1]}), results[0]};
}

}  // namespace moduli::detail::cuda
