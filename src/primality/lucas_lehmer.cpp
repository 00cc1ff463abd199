#include <algorithm>
#include <random>

#include "primality/results.hpp"

namespace moduli::mersenne {

TestResult lucas_lehmer(Natural<std::uint64_t> exponent, const TestOptions& options) {
  constexpr std::string_view stage = "Lucas-Lehmer";
  const detail::Stopwatch watch;
  TestResult result = detail::first_look(exponent, Method::ll, options);
  const std::uint64_t total = exponent - 2;
  if (exponent == 2) {
    result.res64 = 0;
  } else if (options.iterations && (*options.iterations < total || result.exponent_factor)) {
    detail::run_unchecked(result, 4, -2, std::min(*options.iterations, total), stage, options);
  } else if (!result.exponent_factor) {
    detail::Supervisor supervisor = detail::supervise(detail::job_name(exponent, "ll"), stage, options);
    const auto engine = detail::engine_for(result.exponent, {options.device, options.engine}, total, {});
    std::random_device random;
    const detail::ChainEnd end =
        detail::checked_lucas_lehmer(*engine, supervisor, random() % result.exponent);
    detail::record(result, *engine, total, end.residue);
    result.status = end.residue == 0 ? Status::prime : Status::composite;
    result.errors = end.errors;
    result.shift = end.shift;
  }
  result.seconds = watch.seconds();
  return result;
}

}  // namespace moduli::mersenne
