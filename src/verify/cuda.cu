#include "platform/launch.cuh"
#include "verify/backend.hpp"
#include "verify/libraries.hpp"

namespace moduli::verify {
namespace {

constexpr std::size_t batch_size = 1 << 23;  // 640 MiB, and long enough to hide the wait for its tally.

__device__ Tally total;

struct Judging {
  Job job;
  std::size_t from;
};

template <class S>
__global__ void generate_kernel(const Job job) {
  generate_share<S>(job);
}

template <class S>
__global__ void judge_kernel(const Judging judging) {
  const Tally share = judge_share<S>(judging.job, judging.from);
  if (share.skipped != 0) atomicAdd(&total.skipped, share.skipped);
  if (share.failed != 0) {
    atomicAdd(&total.failed, share.failed);
    atomicMin(&total.first_failure, share.first_failure);
  }
  // Doubles that are not negative sort as their bits do.
  if (share.worst_error > total.worst_error) {
    atomicMax(reinterpret_cast<unsigned long long*>(&total.worst_error), bits_of(share.worst_error));
  }
}

template <class Adapter, Column output>
__global__ void evaluate_kernel(const Batch batch) {
  evaluate<Adapter>(batch, output);
}

constexpr detail::cuda::Launch launch{grid_blocks, block_threads, nullptr};

std::shared_ptr<char> allocate(std::size_t bytes) {
  void* memory = nullptr;
  detail::check(cudaMalloc(&memory, bytes));
  return {static_cast<char*>(memory), detail::device_free};
}

void generate(const Job& job) {
  with_signature(job.batch.overload, [&]<class S>(S) { launch(generate_kernel<S>, job); });
}

Tally judge(const Job& job, std::size_t from) {
  Tally tally;
  detail::check(cudaMemcpyToSymbolAsync(total, &tally, sizeof tally));
  with_signature(job.batch.overload, [&]<class S>(S) { launch(judge_kernel<S>, Judging{job, from}); });
  detail::check(cudaMemcpyFromSymbol(&tally, total, sizeof tally));
  return tally;
}

void run_core(const Batch& batch) { launch(evaluate_kernel<core::ModuliAdapter, core_column>, batch); }
void run_vendor(const Batch& batch) { launch(evaluate_kernel<vendor::ModuliAdapter, result_column>, batch); }

}  // namespace

Backend cuda_backend(Device device) {
  detail::check(cudaSetDevice(device.index));
  return {batch_size, 1, allocate, detail::device_copy, generate, judge, run_core, run_vendor, load_on_gpu};
}

}  // namespace moduli::verify
