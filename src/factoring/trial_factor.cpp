// Checks a search's arguments, runs it in stretches, and confirms what it finds.
#include <algorithm>
#include <chrono>

#include "factoring/search.hpp"
#include "moduli/core/prime.hpp"
#include "moduli/factoring.hpp"
#include "moduli/number_theory.hpp"
#include "moduli/runtime.hpp"

namespace moduli::mersenne {
namespace {

using Clock = std::chrono::steady_clock;

Device fastest_device(u128 candidates) {
  // A core tries over 10^9 values of k in a second, and a GPU needs half a second to start.
  return candidates / threads() > 1'000'000'000 && !gpus().empty() ? Device::cuda() : Device::cpu();
}

/// In stretches of whole rows, which grow to a twentieth of a second or more.
std::vector<u128> suspects_of(std::uint32_t p, u128 low, u128 high, const FactorOptions& options) {
  const u128 twice = 2 * u128{p};
  const Device device = options.device ? *options.device : fastest_device((high - low) / twice);
  const detail::FactorSearch search(p, low, high,
                                    device.is_cuda() ? detail::cuda_sieve_depth : detail::cpu_sieve_depth);
  std::unique_ptr<detail::FactorTester> tester;
  if constexpr (MODULI_CUDA) {
    if (device.is_cuda()) tester = cuda_tester(search, device);
  }
  if (!tester) tester = cpu_tester(search);

  const detail::Rows& rows = search.rows;
  const u128 span = u128{rows.step} * detail::segment_length;
  std::vector<u128> suspects;
  u128 stretch = 1;
  for (u128 origin = rows.origin; origin < high;) {
    const u128 count = std::min(stretch, (high - origin - 1) / span + 1);
    const Clock::time_point start = Clock::now();
    tester->test(origin, static_cast<std::uint32_t>(count * rows.classes), suspects);
    if (Clock::now() - start < std::chrono::milliseconds(50)) stretch *= 2;
    origin += count * span;
    if (options.progress)
      options.progress((std::min(origin, high) - rows.origin) / twice, (high - rows.origin) / twice);
  }
  return suspects;
}

}  // namespace

std::vector<u128> trial_factor(Natural<std::uint64_t> p, Natural<u128> low, Natural<u128> high,
                               const FactorOptions& options) {
  if (p >> 32 != 0 || !is_prime(std::uint64_t{p})) {
    throw std::invalid_argument(
        "the exponent " + std::to_string(p) +
        " is not a prime below 2^32: use one that is. If d divides it, so does 2^d - 1 the number");
  }
  if (low > high || high > u128{1} << max_factor_bits) {
    throw std::invalid_argument(
        "the range of factors is out of order or too high: use one that ends by 2^95");
  }
  if (options.device) require(*options.device);
  const u128 first = std::max<u128>(low, 2 * p + 1);
  std::vector<u128> found;
  if (p < 128) {
    for (const auto& [prime, power] : factor((u128{1} << p) - 1)) found.push_back(prime);
  } else if (first < high) {
    found = suspects_of(static_cast<std::uint32_t>(p), first, high, options);
  }
  // The prime factors of a composite divisor are found by themselves.
  std::erase_if(found, [&](u128 q) {
    return q < low || q >= high || !is_prime(q) || Modulus<u128>(q).pow(2, std::uint64_t{p}) != 1;
  });
  std::ranges::sort(found);
  return found;
}

}  // namespace moduli::mersenne
