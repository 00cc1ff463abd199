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
  std::size_t count;
  const T* operands[max_real_operands];  // Null for a number.
  T numbers[max_real_operands];
  void* results[2];
};

/// The last thread may have part of a pack.
template <class T, int K>
__device__ __forceinline__ void load(Pack<T, K>& pack, const T* from, std::size_t left) {
  if (left >= K) {
    pack = *reinterpret_cast<const Pack<T, K>*>(from);
  } else {
    MODULI_UNROLL
    for (int k = 0; k < K; ++k) pack.at[k] = from[k < left ? k : 0];
  }
}

template <class T, int K>
__device__ __forceinline__ void store(const Pack<T, K>& pack, void* array, std::size_t first,
                                      std::size_t left) {
  T* to = static_cast<T*>(array) + first;
  if (left >= K) {
    *reinterpret_cast<Pack<T, K>*>(to) = pack;
  } else {
    MODULI_UNROLL
    for (int k = 0; k < K; ++k) {
      if (k < left) to[k] = pack.at[k];
    }
  }
}

template <RealFunction f, class T, int K>
__global__ void __launch_bounds__(array_threads) rows_kernel(const __grid_constant__ Rows<T> rows) {
  const std::size_t first = (std::size_t{blockIdx.x} * array_threads + threadIdx.x) * K;
  if (first >= rows.count) return;
  const std::size_t left = rows.count - first;
  Values<f, T, K> values;
  MODULI_UNROLL
  for (int i = 0; i < operands_of(f); ++i) {
    MODULI_UNROLL
    for (T& x : values.operands[i].at) x = rows.numbers[i];
    if (rows.operands[i] != nullptr) load(values.operands[i], rows.operands[i] + first, left);
  }
  values.evaluate();
  store(values.first, rows.results[0], first, left);
  if constexpr (results_of(f) == 2) store(values.second, rows.results[1], first, left);
}

template <class T>
MODULI_INLINE T number_of(const Access& access) {
  return __builtin_bit_cast(T, static_cast<typename Format<T>::Bits>(access.number));
}

/// Any strides.
struct Strided {
  RealJob job;
  Grid grid;
};

template <RealFunction f, class T, int K>
__global__ void __launch_bounds__(array_threads) strided_kernel(const __grid_constant__ Strided pass) {
  const RealJob& job = pass.job;
  const Indices<K> indices{std::size_t{blockIdx.x} * array_threads * K + threadIdx.x, array_threads,
                           job.space.count};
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
  const Launch launch{(job.space.count - 1) / (array_threads * K) + 1, array_threads, stream};
  Rows<T> rows{job.space.count};
  bool are_rows = true;
  for (int i = 0; i < operands_of(f); ++i) {
    rows.operands[i] = reinterpret_cast<const T*>(job.operands[i].data);
    rows.numbers[i] = number_of<T>(job.operands[i]);
    are_rows &= rows.operands[i] == nullptr || is_aligned_row(job.operands[i]);
  }
  for (int i = 0; i < results_of(f); ++i) {
    rows.results[i] = job.results[i].data;
    are_rows &= is_aligned_row(job.results[i]);
  }
  if (are_rows) return launch(rows_kernel<f, T, K>, rows);
  launch(strided_kernel<f, T, K>, Strided{job, job.space});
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
