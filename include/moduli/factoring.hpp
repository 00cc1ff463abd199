// Factors of Mersenne numbers.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "moduli/arguments.hpp"
#include "moduli/device.hpp"

namespace moduli::mersenne {

inline constexpr int max_factor_bits = 95;

struct FactorOptions {
  /// By default the fastest.
  std::optional<Device> device = {};
  /// Called several times a second, with the numbers k of the factors 2kp + 1 that have been tried, and that
  /// will be. An exception from it ends the search.
  std::function<void(u128 done, u128 total)> progress = {};
};

/// Every prime factor of 2^p - 1 from `low` to high - 1, smallest first. p is a prime below 2^32.
std::vector<u128> trial_factor(Natural<std::uint64_t> p, Natural<u128> low, Natural<u128> high,
                               const FactorOptions& options = {});

}  // namespace moduli::mersenne
