// Sieves and tests segments on the CPU's threads.
#include <algorithm>
#include <mutex>

#include "factoring/kernels.hpp"
#include "platform/memory.hpp"
#include "platform/threads.hpp"

namespace moduli::detail {
namespace {

class CpuTester final : public FactorTester {
 public:
  explicit CpuTester(const FactorSearch& search) : search_(search) {}

  void test(u128 origin, std::uint32_t segments, std::vector<u128>& suspects) override {
    Rows rows = search_.rows;
    rows.origin = origin;
    std::mutex adding;
    // Shorter segments do not pay for waking a thread.
    const int workers = origin + u128{rows.step} * 1024 < rows.end ? static_cast<int>(indices_.size()) : 1;
    parallel_for(segments, workers, [&](std::size_t index, int worker) {
      const Segment segment = rows.at(static_cast<std::uint32_t>(index));
      Buffer<std::uint32_t>& indices = indices_[worker];
      if (indices.size() == 0) indices = Buffer<std::uint32_t>(segment_length + spare_indices);
      std::uint8_t struck[segment_length];
      const std::size_t left = sieve(search_, segment, struck, indices.data());
      const std::size_t kept = kernel_(search_.p, segment, indices.data(), left);
      if (kept == 0) return;
      const std::lock_guard lock(adding);
      for (std::size_t i = 0; i < kept; ++i)
        suspects.push_back(segment.first + u128{segment.step} * indices[i]);
    });
  }

 private:
  const FactorSearch& search_;
  SuspectKernel kernel_ = MODULI_DISPATCH(isa(), suspect_kernel(search_.candidate_bits));
  std::vector<Buffer<std::uint32_t>> indices_{static_cast<std::size_t>(threads())};
};

}  // namespace

std::size_t sieve(const FactorSearch& search, const Segment& segment, std::uint8_t* struck,
                  std::uint32_t* indices) {
  const std::size_t length = segment.length;
  const u128 first = segment.first;
  std::fill_n(struck, length, 0);
  for (const SievePrime& each : search.primes) {
    const std::size_t prime = each.prime;
    std::size_t i = each.first_multiple(first);
    for (; i + 3 * prime < length; i += 4 * prime)
      struck[i] = struck[i + prime] = struck[i + 2 * prime] = struck[i + 3 * prime] = 1;
    for (; i < length; i += prime) struck[i] = 1;
  }
  std::size_t left = 0;
  for (std::uint32_t i = 0; i < length; ++i) {
    indices[left] = i;
    left += 1 - struck[i];
  }
  std::fill_n(indices + left, spare_indices, 0);
  return left;
}

std::unique_ptr<FactorTester> cpu_tester(const FactorSearch& search) {
  return std::make_unique<CpuTester>(search);
}

}  // namespace moduli::detail
