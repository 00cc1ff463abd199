// Queues kernels on a stream.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "platform/cuda.hpp"

/// Whether the code being compiled has clusters of blocks and early launches, which came with Hopper.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define MODULI_HOPPER 1
#else
#define MODULI_HOPPER 0
#endif

namespace moduli::detail::cuda {

/// The same question, asked on the host about the code that the current GPU will run.
template <class... Arguments>
bool has_hopper_code(void (*kernel)(Arguments...)) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel));
  return attributes.ptxVersion >= 90;
}

struct Launch {
  std::size_t blocks;
  int threads;
  Stream stream;
  /// The launch may overlap the end of the kernel before it. The blocks must await_inputs().
  bool early = false;
  std::size_t shared_bytes = 0;
  int cluster_blocks = 1;
  unsigned block_rows = 1;  ///< The grid's second dimension.

  [[nodiscard]] cudaLaunchConfig_t configuration(cudaLaunchAttribute (&attributes)[3]) const {
    unsigned count = 0;
    if (early) {
      attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
      attributes[count++].val.programmaticStreamSerializationAllowed = 1;
    }
    if (cluster_blocks > 1) {
      attributes[count].id = cudaLaunchAttributeClusterDimension;
      attributes[count++].val.clusterDim = {static_cast<unsigned>(cluster_blocks), 1, 1};
      attributes[count].id = cudaLaunchAttributeClusterSchedulingPolicyPreference;
      attributes[count++].val.clusterSchedulingPolicyPreference = cudaClusterSchedulingPolicyLoadBalancing;
    }
    return {dim3(static_cast<unsigned>(blocks), block_rows),
            dim3(threads),
            shared_bytes,
            stream,
            attributes,
            count};
  }

  template <class Arguments>
  void operator()(void (*kernel)(Arguments), const Arguments& arguments) const {
    static_assert(sizeof(Arguments) <= 4096, "older drivers take no more");
    cudaLaunchAttribute attributes[3] = {};
    const cudaLaunchConfig_t config = configuration(attributes);
    check(cudaLaunchKernelEx(&config, kernel, arguments));
  }
};

/// Waits until all earlier work on the stream is complete.
__device__ inline void await_inputs() {
#if MODULI_HOPPER
  cudaGridDependencySynchronize();
#endif
}

/// Lets an early launch start its blocks now, to await their inputs. They take room from this kernel's.
__device__ inline void allow_next_launch() {
#if MODULI_HOPPER
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/// Waits for the other blocks of the cluster, and for their stores.
__device__ inline void await_cluster() {
#if MODULI_HOPPER
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
#endif
}

/// A number from 1 up, by which a thread divides with one product.
struct Divisor {
  std::uint64_t value;
  std::uint64_t reciprocal;

  struct Result {
    std::uint64_t quotient;
    std::uint64_t remainder;
  };

  static Divisor of(std::uint64_t number) { return {number, UINT64_MAX / number}; }

  /// The estimate is short by at most one.
  [[nodiscard]] __device__ Result divide(std::uint64_t x) const {
    const std::uint64_t quotient = __umul64hi(x, reciprocal);
    const std::uint64_t rest = x - quotient * value;
    return rest < value ? Result{quotient, rest} : Result{quotient + 1, rest - value};
  }
};

template <class Step>
struct Loop {
  static constexpr int threads = 256;
  std::size_t count;
  Step step;
};

template <class Step>
__global__ void __launch_bounds__(Loop<Step>::threads) loop_kernel(const __grid_constant__ Loop<Step> loop) {
  const std::size_t index = std::size_t{blockIdx.x} * Loop<Step>::threads + threadIdx.x;
  if (index < loop.count) loop.step(index);
}

/// Queues step(index) for each index below count, which is not 0.
template <class Step>
void for_each(std::size_t count, const Step& step, Stream stream) {
  constexpr int threads = Loop<Step>::threads;
  Launch{(count + threads - 1) / threads, threads, stream}(loop_kernel<Step>, Loop<Step>{count, step});
}

}  // namespace moduli::detail::cuda
