#include <algorithm>
#include <array>
#include <chrono>

#include "mersenne/engine.hpp"
#include "mersenne/limbs.hpp"
#include "moduli/mersenne.hpp"

namespace moduli::mersenne {
namespace {

using Clock = std::chrono::steady_clock;

std::optional<std::uint32_t> least_proper_factor(std::uint32_t n) {
  for (std::uint32_t d = 2; d <= n / d; ++d) {
    if (n % d == 0) return d;
  }
  return std::nullopt;
}

Squarer fastest_squarer(std::uint64_t exponent, std::uint64_t squarings) {
  const Device device = fastest_device(exponent, squarings);
  try {
    return Squarer(exponent, {device});
  } catch (const OutOfMemory&) {
    if (!device.is_cuda()) throw;
    return Squarer(exponent);  // Nobody asked for the GPU, and other work has filled it.
  }
}

// In runs that grow to a tenth of a second or more: each run costs about half a squaring extra.
void iterate(Squarer& squarer, std::uint64_t total, const TestOptions& options) {
  constexpr std::uint64_t shortest_run = 16;
  std::uint64_t run = options.progress ? shortest_run : total;
  for (std::uint64_t done = 0; done < total;) {
    const std::uint64_t count = std::min(run, total - done);
    const Clock::time_point start = Clock::now();
    squarer.square(count, -2);
    done += count;
    if (Clock::now() - start < std::chrono::milliseconds(100)) run *= 2;
    if (options.progress) options.progress(done, total);
  }
}

}  // namespace

std::string_view to_string(Status status) {
  constexpr std::array<std::string_view, 3> names = {"prime", "composite", "partial"};
  return names.at(static_cast<std::size_t>(status));
}

TestResult lucas_lehmer(Natural<std::uint64_t> exponent, const TestOptions& options) {
  const Clock::time_point start = Clock::now();
  TestResult result{};
  result.exponent = detail::checked_exponent(exponent);
  if (options.device) require(*options.device);
  result.exponent_factor = least_proper_factor(result.exponent);
  result.status = Status::composite;
  if (exponent == 2) {  // The one prime that the test does not cover.
    result.status = Status::prime;
    result.res64 = 0;
  } else if (!result.exponent_factor || options.iterations) {
    result.iterations = std::min(options.iterations.value_or(UINT64_MAX), exponent - 2);
    Squarer squarer =
        options.device ? Squarer(exponent, {*options.device}) : fastest_squarer(exponent, result.iterations);
    squarer.set(std::array<std::uint64_t, 1>{4});
    // Holds the result's room meanwhile, so that a lack of it shows before the work and not after.
    auto residue = detail::zeros<std::uint64_t>(detail::limb_count(result.exponent));
    iterate(squarer, result.iterations, options);
    residue = std::vector<std::uint64_t>();
    residue = squarer.get();
    result.res64 = residue.front();
    result.device = squarer.device();
    result.words = squarer.words();
    if (!result.exponent_factor && result.iterations < exponent - 2) {
      result.status = Status::partial;
    } else if (!result.exponent_factor && std::ranges::count(residue, 0) == std::ssize(residue)) {
      result.status = Status::prime;
    }
  }
  result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return result;
}

}  // namespace moduli::mersenne
