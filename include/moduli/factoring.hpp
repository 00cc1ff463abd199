// Factors of Mersenne numbers.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "moduli/arguments.hpp"
#include "moduli/checkpoints.hpp"
#include "moduli/device.hpp"
#include "moduli/engine.hpp"

namespace moduli::mersenne {

inline constexpr int max_factor_bits = 95;

struct FactorOptions {
  /// By default the fastest.
  std::optional<Device> device = {};
  /// Called several times a second, with the numbers k of the factors 2kp + 1 that have been tried, and that
  /// will be. An exception from it ends the search.
  std::function<void(u128 done, u128 total)> progress = {};
  Checkpoints* checkpoints = nullptr;
  Notice notice = {};
};

/// Every prime factor of 2^p - 1 from `low` to high - 1, smallest first. p is a prime below 2^32.
std::vector<u128> trial_factor(Natural<std::uint64_t> p, Natural<u128> low, Natural<u128> high,
                               const FactorOptions& options = {});

inline constexpr std::uint64_t max_b1 = 1'000'000'000;
inline constexpr std::uint64_t max_b2 = 1'000'000'000'000;

struct Pm1Bounds {
  std::uint64_t b1;
  /// There is no second stage if it is b1 or less.
  std::uint64_t b2;
};

struct Pm1Options {
  /// By default the fastest.
  std::optional<Device> device = {};
  /// Called several times a second, with the products of the present stage. An exception from it ends the
  /// job.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress = {};
  Checkpoints* checkpoints = nullptr;
  Notice notice = {};
  /// Called with "P-1 stage 1" and "P-1 stage 2" as they start.
  std::function<void(std::string_view)> stage = {};
  /// The bytes that the second stage may take on its device. By default a quarter of the device's.
  std::optional<std::uint64_t> memory = {};
  /// Leaves out the second stage if the first finds a factor.
  bool stop_at_factor = false;
  /// In decimal. They are not reported again.
  std::vector<std::string> known_factors = {};
  /// By default the quickest.
  std::optional<Engine> engine = {};
};

struct Pm1Result {
  /// Primes in decimal, smallest first.
  std::vector<std::string> factors;
  /// The bounds that were covered: b2 is b1 if there was no second stage.
  Pm1Bounds bounds;
  /// The low 64 bits of the first stage's residue.
  std::uint64_t stage1_res64;
  Device device;
  Engine engine;
  std::uint32_t words;
  double seconds;
};

/// Pollard's method, for a prime p up to 2^31. It finds each factor 2kp + 1 of 2^p - 1 whose k is a product
/// of prime powers up to b1 and at most one prime up to b2, and now and then another.
Pm1Result pm1(Natural<std::uint64_t> p, Pm1Bounds bounds, const Pm1Options& options = {});

/// The bounds that save the most time, if no factor is below 2^factored_bits and finding one saves so many
/// primality tests. Empty where no bounds pay.
std::optional<Pm1Bounds> best_pm1_bounds(Natural<std::uint64_t> p, double factored_bits, double tests_saved);

}  // namespace moduli::mersenne
