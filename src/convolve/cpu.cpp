// convolve's steps on the CPU's threads.
#include <algorithm>

#include "convolve/job.hpp"
#include "platform/memory.hpp"
#include "platform/threads.hpp"

namespace moduli::detail {
namespace {

struct CpuBackend {
  template <class Step>
  static void for_each(std::size_t count, const Step& step) {
    constexpr std::size_t share = std::size_t{1} << 15;  // Enough work to pay for waking a thread.
    parallel_for((count + share - 1) / share, threads(), [&](std::size_t index, int /*worker*/) {
      const Step local = step;  // Stores cannot alias a copy, so its constants stay in registers.
      const std::size_t end = std::min(count, (index + 1) * share);
      for (std::size_t j = index * share; j < end; ++j) local(j);
    });
  }

  template <class W>
  static void square(const NttPlan<W>& transform, W* row) {
    transform.cpu().square(row, 1);
  }

  template <class W>
  static void multiply(const NttPlan<W>& transform, W* row, W* spent) {
    transform.cpu().multiply(row, 1, spent, 1);
  }
};

}  // namespace

void convolve_on_cpu(const AnyJob& job) {
  std::visit(
      []<class J>(const J& planned) {
        using W = typename J::TransformWord;
        require_host_memory(u128{planned.scratch_words()} * sizeof(W), "the convolution");
        const Buffer<W> scratch(planned.scratch_words());
        run_job(CpuBackend{}, planned, scratch.data());
      },
      job);
}

}  // namespace moduli::detail
