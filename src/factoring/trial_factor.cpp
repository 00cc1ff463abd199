// Checks a search's arguments, runs it in stretches, and confirms what it finds.
#include <algorithm>
#include <iterator>

#include "factoring/search.hpp"
#include "jobs/supervisor.hpp"
#include "mersenne/costs.hpp"
#include "mersenne/residue.hpp"
#include "moduli/core/prime.hpp"
#include "moduli/factoring.hpp"
#include "moduli/number_theory.hpp"
#include "moduli/runtime.hpp"

namespace moduli::mersenne {
namespace {

Device fastest_device(u128 candidates) {
  const double cpu_seconds = static_cast<double>(candidates) * detail::trial_seconds / threads();
  return cpu_seconds > detail::gpu_start_seconds && !gpus().empty() ? Device::cuda() : Device::cpu();
}

/// "70" for 2^70, and else all the digits after an "n".
std::string bound_name(u128 bound) {
  return (bound & (bound - 1)) == 0 ? std::to_string(detail::bit_length(bound) - 1)
                                    : "n" + moduli::to_string(bound);
}

std::unique_ptr<detail::FactorTester> tester_on(Device device, const detail::FactorSearch& search) {
  if constexpr (MODULI_CUDA) {
    if (device.is_cuda()) return cuda_tester(search, device);
  }
  return cpu_tester(search);
}

/// In stretches of whole rows. A saved state is the bound below which all is done, and then the suspects.
std::vector<u128> suspects_of(std::uint32_t p, u128 low, u128 high, const FactorOptions& options) {
  detail::Supervisor supervisor(detail::job_name(p, "tf-" + bound_name(low) + "-" + bound_name(high)),
                                options.checkpoints, options.notice, options.progress, 1);
  const u128 twice = 2 * u128{p};
  low = std::max(low, twice + 1);
  u128 reached = low;
  std::vector<u128> suspects;
  if (const auto state = supervisor.resume([](const detail::State& s) { return !s.empty(); })) {
    reached = std::max(low, detail::to_wide(state->front()));
    std::transform(state->begin() + 1, state->end(), std::back_inserter(suspects), detail::to_wide);
  }
  if (reached >= high) return suspects;
  const auto snapshot = [&](const detail::Put& put) {
    put(detail::from_wide(reached));
    for (const u128 suspect : suspects) put(detail::from_wide(suspect));
  };

  const Device device = options.device ? *options.device : fastest_device((high - reached) / twice);
  const detail::FactorSearch search(p, reached, high,
                                    device.is_cuda() ? detail::cuda_sieve_depth : detail::cpu_sieve_depth);
  const std::unique_ptr<detail::FactorTester> tester = tester_on(device, search);
  const detail::Rows& rows = search.rows;
  const u128 span = u128{rows.step} * detail::segment_length;
  for (u128 origin = rows.origin; origin < high;) {
    const u128 count = std::min<u128>(supervisor.stride(), (high - origin - 1) / span + 1);
    tester->test(origin, static_cast<std::uint32_t>(count * rows.classes), suspects);
    origin += count * span;
    reached = std::min(origin, high);
    supervisor.reached((reached - low) / twice, (high - low) / twice, snapshot);
  }
  supervisor.secure(snapshot);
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
  std::vector<u128> found;
  if (p < 128) {
    for (const auto& [prime, power] : factor((u128{1} << p) - 1)) found.push_back(prime);
  } else if (std::max<u128>(low, 2 * p + 1) < high) {
    found = suspects_of(static_cast<std::uint32_t>(p), std::max<u128>(low, 1), high, options);
  }
  // The prime factors of a composite divisor are found by themselves.
  std::erase_if(found, [&](u128 q) {
    return q < low || q >= high || !is_prime(q) || Modulus<u128>(q).pow(2, std::uint64_t{p}) != 1;
  });
  std::ranges::sort(found);
  // A resumed search starts a little before where it stopped.
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace moduli::mersenne
