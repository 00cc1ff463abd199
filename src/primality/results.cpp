#include "primality/results.hpp"

#include <algorithm>
#include <array>

#include "moduli/core/prime.hpp"
#include "moduli/number_theory.hpp"

namespace moduli {

std::string_view mersenne::to_string(Status status) {
  constexpr std::array<std::string_view, 4> names = {"prime", "composite", "partial", "probable-prime"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view mersenne::to_string(Method method) {
  constexpr std::array<std::string_view, 5> names = {"exponent", "trial-factor", "pm1", "prp", "ll"};
  return names.at(static_cast<std::size_t>(method));
}

namespace detail {

using mersenne::Status;
using mersenne::TestOptions;
using mersenne::TestResult;

TestResult first_look(std::uint64_t exponent, mersenne::Method method, const TestOptions& options) {
  TestResult result{};
  result.exponent = checked_exponent(exponent);
  result.method = method;
  if (options.device) require(*options.device);
  if (!options.known_factors.empty() && (method != mersenne::Method::prp || !is_prime(exponent))) {
    throw std::invalid_argument("known factors need a PRP test, and a prime exponent");
  }
  result.status = exponent == 2 ? Status::prime : Status::partial;
  if (is_prime(exponent)) return result;
  result.status = Status::composite;
  const auto least = static_cast<std::uint32_t>(factor(exponent).front().prime);
  result.exponent_factor = least;
  if (least < 64) {
    for (const PrimePower& part : factor((u128{1} << least) - 1))
      result.factors.push_back(to_string(part.prime));
  }
  return result;
}

Supervisor supervise(const std::string& job, std::string_view stage, const TestOptions& options) {
  if (options.stage) options.stage(stage);
  return {job, options.iterations ? nullptr : options.checkpoints, options.notice, options.progress};
}

void record(TestResult& result, const MersenneEngine& engine, std::uint64_t iterations,
            const mpz_class& residue) {
  const std::span<const std::uint64_t> limbs = limbs_of(residue);
  std::copy_n(limbs.begin(), std::min(limbs.size(), result.res2048.size()), result.res2048.begin());
  result.res64 = result.res2048[0];
  result.iterations = iterations;
  result.device = engine.device();
  result.words = engine.words();
  result.engine = engine.length().engine;
}

void run_unchecked(TestResult& result, std::uint64_t start, std::int32_t addend, std::uint64_t count,
                   std::string_view stage, const TestOptions& options) {
  const auto engine = engine_for(result.exponent, {options.device, options.engine}, count, {});
  Supervisor supervisor = supervise({}, stage, options);
  set(*engine, start % ((std::uint64_t{1} << std::min(result.exponent, 63U)) - 1));
  for (std::uint64_t done = 0; done < count;) {
    const std::uint64_t steps = std::min(supervisor.stride(), count - done);
    engine->square(steps, addend);
    done += steps;
    supervisor.reached(done, count, {});
  }
  record(result, *engine, count, get(*engine));
}

}  // namespace detail
}  // namespace moduli
