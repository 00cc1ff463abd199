// Hands a call's shares to their back ends.
#include "ntt/plan.hpp"

#include <algorithm>
#include <typeinfo>
#include <vector>

#include "moduli/arrays.hpp"
#include "platform/streams.hpp"
#include "platform/threads.hpp"

namespace moduli::detail {
namespace {

using std::ptrdiff_t;
using std::size_t;

/// Rows with no gaps between them are cut into tasks that stay in the cache from their source on.
template <class T>
void run_on_cpu(const NttCall<T>& call, std::span<const Share<NttPlan<T>>> shares) {
  const size_t row_words = shares[0].tables->spec().length * call.width;
  const bool dense = call.gap == 0 && (call.factor_pitch == 0 || call.factor_pitch == ptrdiff_t(row_words));
  const bool copies = call.source != call.values || call.source_is_signed;
  const auto run_rows = [&](const Share<NttPlan<T>>& share, size_t first, size_t count) {
    NttCall<T> part = call;
    const ptrdiff_t offset = share.offset + ptrdiff_t(first) * (ptrdiff_t(row_words) + call.gap);
    part.values += offset;
    part.rows = count;
    if (call.factors != nullptr) {
      part.factors += share.factor_offset + ptrdiff_t(first) * call.factor_pitch;
      part.factors_are_spent &= call.factor_pitch != 0 || count == call.rows;
    }
    if (copies) {
      View source = std::span(call.source + offset, count * row_words);
      source.element.is_signed = call.source_is_signed;
      mod(source, std::span(part.values, count * row_words), share.tables->spec().prime);
    }
    part.source = part.values;
    part.source_is_signed = false;
    share.tables->cpu().run(part);
  };
  if (shares.size() == 1 && dense && !copies) return run_rows(shares[0], 0, call.rows);

  constexpr size_t task_words = (size_t{128} << 10) / sizeof(T);
  const size_t group = dense ? std::max<size_t>(task_words / row_words, 1) : 1;
  const size_t groups = (call.rows + group - 1) / group;
  const size_t tasks = shares.size() * groups;
  const size_t loads = shares.size() * call.rows * row_words / task_words;
  // A few long rows are each shared out by their own back end.
  const bool few = row_words >= 4 * task_words && tasks < size_t{4} * threads() && tasks % threads() != 0;
  parallel_for(tasks, few ? 1 : static_cast<int>(std::min<size_t>(loads, threads())),
               [&](size_t task, int /*worker*/) {
                 const size_t first = task / shares.size() * group;
                 run_rows(shares[task % shares.size()], first, std::min(group, call.rows - first));
               });
}

/// Shares whose primes have the same arithmetic go together.
template <class T>
void run_on_gpu(const NttCall<T>& call, std::span<Share<GpuNtt<T>>> shares, Stream stream) {
  while (!shares.empty()) {
    const GpuNtt<T>& first = *shares.front().tables;
    const auto rest = std::partition(shares.begin(), shares.end(), [&](const Share<GpuNtt<T>>& share) {
      const GpuNtt<T>& own = *share.tables;
      return typeid(own) == typeid(first);
    });
    first.run(call, {shares.begin(), rest}, stream);
    shares = {rest, shares.end()};
  }
}

}  // namespace

template <class T>
void run(const NttCall<T>& call, std::span<const Share<NttPlan<T>>> shares, Device device, Stream stream) {
  if (!device.is_cuda()) return run_on_cpu(call, shares);
  const bool captured = is_capturing(stream);
  std::vector<Share<GpuNtt<T>>> on_gpu;
  for (const auto& [plan, offset, factor_offset] : shares) {
    if (captured) plan->mark_captured();
    on_gpu.push_back({&plan->gpu(device), offset, factor_offset});
  }
  if (call.work != NttWork::multiply) return run_on_gpu<T>(call, on_gpu, stream);

  std::vector<Share<GpuNtt<T>>> of_factors = on_gpu;
  for (auto& share : of_factors) share.offset = share.factor_offset;
  const ptrdiff_t gap = call.factor_pitch - ptrdiff_t(shares[0].tables->spec().length);
  run_on_gpu<T>(
      {NttWork::prepare, const_cast<T*>(call.factors), call.factor_pitch == 0 ? 1 : call.rows, 1, gap},
      of_factors, stream);
  NttCall<T> product = call;
  product.work = NttWork::multiply_prepared;
  run_on_gpu<T>(product, on_gpu, stream);
}

template void run(const NttCall<std::uint32_t>&, std::span<const Share<NttPlan<std::uint32_t>>>, Device,
                  Stream);
template void run(const NttCall<std::uint64_t>&, std::span<const Share<NttPlan<std::uint64_t>>>, Device,
                  Stream);
template void run(const NttCall<u128>&, std::span<const Share<NttPlan<u128>>>, Device, Stream);

}  // namespace moduli::detail
