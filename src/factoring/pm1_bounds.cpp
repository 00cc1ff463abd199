// The chance that P-1 finds a factor, and the bounds where that saves the most time.
#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "mersenne/costs.hpp"
#include "mersenne/engine.hpp"
#include "moduli/factoring.hpp"

namespace moduli::mersenne {
namespace {

/// Dickman's function: the chance that n has no prime factor above n^(1/u).
double rho(double u) {
  constexpr int per_unit = 64;
  constexpr int units = 12;  // From there on it is below 2e-14.
  // u rho(u) is the integral of rho from u - 1 to u, here by trapezoids.
  static const auto table = [] {
    std::array<double, units * per_unit + 1> values{};
    std::fill_n(values.begin(), per_unit + 1, 1);
    for (int i = per_unit + 1; i < std::ssize(values); ++i) {
      double sum = values[i - per_unit] / 2;
      for (int j = i - per_unit + 1; j < i; ++j) sum += values[j];
      values[i] = sum / (i - 0.5);
    }
    return values;
  }();
  if (u <= 1 || u >= units) return u <= 1 ? 1 : 0;
  const auto below = static_cast<std::size_t>(u * per_unit);
  return std::lerp(table[below], table[below + 1], u * per_unit - static_cast<double>(below));
}

struct Chances {
  double first_stage = 0, second_stage = 0;
};

// A factor has x bits with a chance of dx / x, and its k then has x - log2(2p).
Chances chances(double p, double factored_bits, double b1, double b2) {
  constexpr int slices = 8;
  const double smooth_bits = std::log2(b1);
  const double slice = (std::log2(b2) - smooth_bits) / slices;
  Chances sum;
  const double lowest = std::max(factored_bits, std::log2(2 * p));
  constexpr double width = 2;
  for (int step = 0; step < 40; ++step) {
    const double x = lowest + width * (step + 0.5);
    const double k_bits = x - std::log2(2 * p);
    sum.first_stage += rho(k_bits / smooth_bits) * width / x;
    for (int i = 0; i < slices; ++i) {
      const double prime_bits = smooth_bits + (i + 0.5) * slice;
      if (prime_bits < k_bits)
        sum.second_stage += rho((k_bits - prime_bits) / smooth_bits) * slice / prime_bits * width / x;
    }
  }
  return sum;
}

}  // namespace

std::optional<Pm1Bounds> best_pm1_bounds(Natural<std::uint64_t> p, double factored_bits, double tests_saved) {
  const double test = detail::checked_exponent(p);
  if (!(factored_bits >= 0 && factored_bits <= 1000 && tests_saved >= 0 && tests_saved <= 1000)) {
    throw std::invalid_argument("the bits factored or the tests saved are out of range: use 0 to 1000");
  }
  // Costs are in squarings.
  const double gcd = detail::gcd_seconds(test) / detail::squaring_seconds(test);
  const double saving = test * tests_saved;
  std::optional<Pm1Bounds> best;
  double best_gain = 0;
  for (std::uint64_t decade = 100; decade < max_b1; decade *= 10) {
    for (const std::uint64_t tenths : {10, 12, 15, 20, 25, 30, 40, 50, 60, 80}) {
      const std::uint64_t b1 = decade * tenths / 10;
      const auto first = static_cast<double>(b1);
      const double first_cost = first / std::log(2) + gcd;
      if (first_cost > saving / 4) return best;
      for (const std::uint64_t ratio : {1, 5, 10, 15, 20, 30}) {
        const auto second = static_cast<double>(b1 * ratio);
        const double second_cost = ratio == 1 ? 0 : (second - first) / std::log(second) + gcd;
        const Chances found = chances(test, factored_bits, first, second);
        const double missed = std::exp(-found.first_stage);
        const double gain =
            (1 - missed * std::exp(-found.second_stage)) * saving - first_cost - missed * second_cost;
        if (gain <= best_gain) continue;
        best_gain = gain;
        best = {b1, b1 * ratio};
      }
    }
  }
  return best;
}

}  // namespace moduli::mersenne
