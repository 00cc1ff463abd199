#include "moduli/runtime.hpp"
#include "platform/memory.hpp"
#include "verify/backend.hpp"

namespace moduli::verify {
namespace {

constexpr std::size_t batch_size = 2048;  // Its columns stay in the first two caches.

std::shared_ptr<char> allocate(std::size_t bytes) {
  return {static_cast<char*>(detail::allocate_aligned(bytes, 1)), std::free};
}

void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

void generate(const Job& job) {
  with_signature(job.batch.overload, []<class S>(S) { return &generate_share<S>; })(job);
}

Tally judge(const Job& job, std::size_t from) {
  return with_signature(job.batch.overload, []<class S>(S) { return &judge_share<S>; })(job, from);
}

}  // namespace

Backend cpu_backend() {
  return {batch_size, threads(),       allocate,          copy,       generate,
          judge,      run_core_on_cpu, run_vendor_on_cpu, load_on_cpu};
}

}  // namespace moduli::verify
