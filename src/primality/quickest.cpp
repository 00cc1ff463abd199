// From cheap to dear. How far each step goes depends on the exponent alone, and so does the result.
#include <algorithm>
#include <cmath>

#include "mersenne/costs.hpp"
#include "moduli/factoring.hpp"
#include "moduli/number_theory.hpp"
#include "primality/results.hpp"

namespace moduli::mersenne {
namespace {

// The factors of b bits take 2^b / 4p trials, and save the test one time in b.
int paying_bits(double p) {
  int bits = 1;
  while (bits < max_factor_bits &&
         std::ldexp(detail::trial_seconds / (4 * p), bits + 1) < p * detail::squaring_seconds(p) / (bits + 1))
    ++bits;
  return bits;
}

// Those of the first bit that has any. The lowest bits are so quick that they go together.
std::vector<std::string> small_factors(std::uint32_t p, int bits, const TestOptions& options) {
  if (options.stage) options.stage("trial factoring");
  const auto search = [&](u128 low, u128 high) {
    // A short search is over on a core before a GPU has its sieve.
    constexpr double short_seconds = 0.1;
    const bool is_short = static_cast<double>(high - low) / (2.0 * p) * detail::trial_seconds < short_seconds;
    return trial_factor(
        p, low, high,
        {is_short ? Device::cpu() : options.device, options.progress, options.checkpoints, options.notice});
  };
  const int together = std::min({bits, detail::bit_length(p) + 20, static_cast<int>(std::min(p - 1, 127U))});
  std::vector<u128> found = search(1, u128{1} << together);
  for (int bit = together; p > 127 && bit < bits && found.empty(); ++bit) {
    found = search(u128{1} << bit, u128{2} << bit);
  }
  std::vector<std::string> decimals;
  decimals.reserve(found.size());
  for (const u128 prime : found) decimals.push_back(moduli::to_string(prime));
  return decimals;
}

TestResult decide(TestResult result, const TestOptions& options) {
  const std::uint32_t p = result.exponent;
  const int bits = paying_bits(p);
  result.status = Status::composite;
  result.method = Method::trial_factor;
  result.factors = small_factors(p, bits, options);
  if (!result.factors.empty()) return result;

  if (const std::optional<Pm1Bounds> bounds = best_pm1_bounds(p, bits, 1)) {
    Pm1Result found = pm1(p, *bounds,
                          {options.device,
                           options.progress,
                           options.checkpoints,
                           options.notice,
                           options.stage,
                           options.memory,
                           true,
                           {},
                           options.engine});
    result.method = Method::pm1;
    result.factors = std::move(found.factors);
    result.device = found.device;
    result.words = found.words;
    result.engine = found.engine;
    if (!result.factors.empty()) return result;
  }

  TestResult probable = prp(p, options);
  if (probable.status == Status::composite) return probable;
  result = lucas_lehmer(p, options);
  result.errors += probable.errors;
  if (result.status == Status::composite) {
    // No composite is known to pass, and Jacobi's check misses half of all faults.
    if (options.checkpoints != nullptr)
      detail::CheckpointFiles::open(*options.checkpoints, detail::job_name(p, "ll")).discard();
    throw HardwareFault("M" + std::to_string(p) + " passed the PRP test and failed the Lucas-Lehmer test: " +
                        "run it again on another device");
  }
  return result;
}

}  // namespace

TestResult test(Natural<std::uint64_t> exponent, const TestOptions& options) {
  if (options.iterations) return lucas_lehmer(exponent, options);
  const detail::Stopwatch watch;
  TestResult result = detail::first_look(exponent, Method::exponent, options);
  if (result.status == Status::partial) result = decide(std::move(result), options);
  result.seconds = watch.seconds();
  return result;
}

}  // namespace moduli::mersenne
