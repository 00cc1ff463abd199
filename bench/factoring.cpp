// Trial factoring on one thread, beside the same sieve with the core's scalar Montgomery power; and on a GPU.
#include "moduli/factoring.hpp"

#include "cli/benchmark.hpp"
#include "factoring/kernels.hpp"
#include "moduli/core.hpp"

namespace moduli::cli {
namespace {

constexpr std::uint32_t p = 136279841;

/// Two 64-bit limbs, on the same ladder.
bool divides(u128 q, const detail::Ladder& ladder) {
  const auto field = detail::ring_of(q).field;
  u128 x = u128{1} << ladder.start;
  for (int step = 0; step < ladder.steps; ++step) x = field.mul(x, x << (ladder.doublings >> step & 1));
  return x == 1;
}

std::uint64_t count_by_scalars(u128 low, u128 high) {
  const detail::FactorSearch search(p, low, high, 1 << 16);
  const detail::Ladder ladder(p, 128);
  std::vector<std::uint8_t> struck(detail::segment_length);
  std::vector<std::uint32_t> indices(detail::segment_length + detail::spare_indices);
  std::uint64_t found = 0;
  for (std::uint32_t i = 0; i < search.rows.classes; ++i) {
    const detail::Segment segment = search.rows.at(i);
    const std::size_t left = sieve(search, segment, struck.data(), indices.data());
    for (std::size_t k = 0; k < left; ++k)
      found += divides(segment.first + u128{segment.step} * indices[k], ladder) ? 1 : 0;
  }
  return found;
}

Benchmarks rows() {
  set_threads(1);
  Benchmarks all;
  for (const Device device : {Device::cpu(), Device::cuda()}) {
    if (device.is_cuda() && gpus().empty()) continue;
    const std::uint64_t values = device.is_cuda() ? 1ULL << 37 : 150'000'000;  // The second is one row.
    for (const int bits : {60, 70, 75, 90}) {
      const u128 low = u128{1} << bits;
      const u128 high = low + u128{values} * 2 * p;
      std::vector<Side> sides = {{"moduli", [=](std::size_t repeats) {
                                    for (; repeats > 0; --repeats)
                                      mersenne::trial_factor(p, low, high, {device});
                                  }}};
      if (!device.is_cuda())
        sides.push_back({"scalar", [=](std::size_t repeats) {
                           for (; repeats > 0; --repeats) {
                             std::uint64_t found = count_by_scalars(low, high);
                             opaque(found);
                           }
                         }});
      all.push_back({"trial-factor/" + to_string(device) + '/' + std::to_string(bits), "1000 k",
                     static_cast<double>(values) / 1000, [sides] { return sides; }});
    }
  }
  return all;
}

}  // namespace
}  // namespace moduli::cli

int main(int argc, char** argv) { return moduli::cli::benchmark_main(argc, argv, moduli::cli::rows); }
