// The floating functions on a GPU.
#include "arrays/cuda/elements.cuh"
#include "ieee/formulas.hpp"

namespace moduli::detail::cuda {
namespace {

/// A thread's values of one array.
template <class T>
constexpr int per_thread = 16 / sizeof(T);

template <class T, int K>
struct alignas(sizeof(T) * K < 16 ? sizeof(T) * K : 16) Pack {
  T at[K];
};

template <RealFunction f, class T, int K>
struct Values {
  Pack<T, K> operands[operands_of(f)];
  Pack<ResultType<f, 0, T>, K> first;
  Pack<ResultType<f, 1, T>, K> second;

  __device__ __forceinline__ void evaluate() {
    MODULI_UNROLL
    for (int k = 0; k < K; ++k) {
      Single<T> x[operands_of(f)];
      Single<T> result[2];
      MODULI_UNROLL
      for (int i = 0; i < operands_of(f); ++i) x[i] = operands[i].at[k];
      detail::evaluate<f>(x, result);
      first.at[k] = converted<ResultType<f, 0, T>>(result[0]);
      second.at[k] = converted<ResultType<f, 1, T>>(result[1]);
    }
  }
};

/// Aligned arrays with no gaps, and numbers.
template <class T>
struct Rows {
  std::size_t packs;
  const void* operands[max_real_operands];  // Null for a number.
  T numbers[max_real_operands];
  void* results[2];
};

template <RealFunction f, class T, int K>
__global__ void __launch_bounds__(array_threads) rows_kernel(const __grid_constant__ Rows<T> rows) {
  const std::size_t index = std::size_t{blockIdx.x} * array_threads + threadIdx.x;
  if (index >= rows.packs) return;
  Values<f, T, K> values;
  MODULI_UNROLL
  for (int i = 0; i < operands_of(f); ++i) {
    MODULI_UNROLL
    for (T& x : values.operands[i].at) x = rows.numbers[i];
    if (rows.operands[i] != nullptr)
      values.operands[i] = static_cast<const Pack<T, K>*>(rows.operands[i])[index];
  }
  values.evaluate();
  static_cast<decltype(values.first)*>(rows.results[0])[index] = values.first;
  if constexpr (results_of(f) == 2)
    static_cast<decltype(values.second)*>(rows.results[1])[index] = values.second;
}

template <class T>
MODULI_INLINE T number_of(const Access& access) {
  return __builtin_bit_cast(T, static_cast<typename Format<T>::Bits>(access.number));
}

/// Any strides.
struct Strided {
  RealJob job;
  Grid grid;
  std::size_t first;
};

template <RealFunction f, class T, int K>
__global__ void __launch_bounds__(array_threads) strided_kernel(const __grid_constant__ Strided pass) {
  const RealJob& job = pass.job;
  const Indices<K> indices{pass.first + std::size_t{blockIdx.x} * array_threads * K + threadIdx.x,
                           array_threads, job.space.count};
  std::byte* places[K];
  Values<f, T, K> values;
  MODULI_UNROLL
  for (int i = 0; i < operands_of(f); ++i) {
    const Access& access = job.operands[i];
    indices.locate(pass.grid, access, access.data, places);
    MODULI_UNROLL
    for (int k = 0; k < K; ++k) {
      values.operands[i].at[k] = access.data == nullptr ? number_of<T>(access) : element_at<T>(places[k]);
    }
  }
  values.evaluate();
  const auto write = [&](const Access& access, const auto& pack) {
    indices.locate(pass.grid, access, access.data, places);
    MODULI_UNROLL
    for (int k = 0; k < K; ++k) {
      if (indices.has(k)) set_element(places[k], pack.at[k]);
    }
  };
  write(job.results[0], values.first);
  if constexpr (results_of(f) == 2) write(job.results[1], values.second);
}

bool is_aligned_row(const Access& access) {
  return access.flat && access.strides[0] == access.element.bytes &&
         reinterpret_cast<std::uintptr_t>(access.data) % 16 == 0;
}

template <RealFunction f, class T>
void queue(const RealJob& job, Stream stream) {
  constexpr int K = per_thread<T>;
  const auto launch = [stream](std::size_t count) {
    return Launch{(count - 1) / (array_threads * K) + 1, array_threads, stream};
  };
  const std::size_t count = job.space.count;
  Rows<T> rows{count / K};
  // What is left over takes a second launch, which only a long call hides.
  bool are_rows = count % K == 0 || count > 1 << 20;
  for (int i = 0; i < operands_of(f); ++i) {
    rows.operands[i] = job.operands[i].data;
    rows.numbers[i] = number_of<T>(job.operands[i]);
    are_rows &= rows.operands[i] == nullptr || is_aligned_row(job.operands[i]);
  }
  for (int i = 0; i < results_of(f); ++i) {
    rows.results[i] = job.results[i].data;
    are_rows &= is_aligned_row(job.results[i]);
  }
  const std::size_t done = are_rows ? rows.packs * K : 0;
  if (done > 0) launch(done)(rows_kernel<f, T, K>, rows);
  if (done < count) launch(count - done)(strided_kernel<f, T, K>, Strided{job, job.space, done});
}

struct Queues {
  template <RealFunction f, class T>
  static auto of() {
    return queue<f, T>;
  }
};

}  // namespace

void run(const RealJob& job, Device device, Stream stream) {
  const DeviceScope scope(device);
  specialised<Queues>(job.function, job.real_bytes)(job, stream);
}

}  // namespace moduli::detail::cuda
