#include "mersenne/lengths.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "moduli/core.hpp"

namespace moduli::detail::weighted {
namespace {

using mersenne::Engine;

// Above any length in use.
constexpr std::uint32_t word_limit = 1U << 28;

// Word j of a square is at most 2^(2p/N - 2) times the sum of 4^(phase / N) over all words, by
// Cauchy-Schwarz, and that sum is below N times the integral of 4^x on [0, 1], 2.1641. The rest is margin
// for the absorbing words' excess, the lower primes' remainders and the rounding of the logarithms.
constexpr double growth = 2.17;

// Fitted to `bench_roundoff`: see docs/mersenne.md for the margin.
double most_bits_in_doubles(std::uint32_t words) { return 24.28 - 0.266 * std::log2(words); }

std::vector<std::uint32_t> candidate_words(const LengthRules& rules) {
  const std::uint32_t unit = 2 * 8 * rules.shortest_line;
  std::vector<std::uint32_t> candidates;
  for (const std::uint32_t odd : rules.odd_parts) {
    for (std::uint32_t words = unit * std::max(odd, 2U); words < word_limit; words *= 2) {
      candidates.push_back(words);
    }
  }
  std::sort(candidates.begin(), candidates.end());
  return candidates;
}

std::optional<Modulated> modulate(const LengthRules& rules, std::uint32_t words) {
  const std::uint64_t points = words / 2;
  Modulated found{.engine = rules.engine};
  double most_bits = most_bits_in_doubles(words);
  if (rules.engine == Engine::exact) {
    double product_bits = 0;
    for (std::uint64_t k = (std::uint64_t{1} << rules.prime_bits) / points;
         std::ssize(found.primes) < rules.primes; --k) {
      if (k == 0) return std::nullopt;
      if (const std::uint64_t q = k * points - 1; is_prime(q)) {
        found.primes.push_back(q);
        product_bits += std::log2(static_cast<double>(q));
      }
    }
    // A square's words must lie within half the primes' product of zero.
    most_bits = (product_bits + 1 - std::log2(growth * words)) / 2;
  }
  most_bits -= std::log2(rules.gain) / 2;
  // See absorbing_words. A word in doubles is below 2^49, which four of 13 bits can take.
  const double fewest_bits =
      std::min(std::ceil(std::log2(9.0 * words) / 2), rules.engine == Engine::exact ? 64.0 : 13);
  found.length = {words, static_cast<std::uint32_t>(fewest_bits * words),
                  static_cast<std::uint32_t>(std::min<double>(most_bits * words, mersenne::max_exponent))};
  return found;
}

}  // namespace

std::vector<Modulated> all_lengths(const LengthRules& rules) {
  std::vector<Modulated> lengths;
  for (const std::uint32_t words : candidate_words(rules)) {
    if (auto found = modulate(rules, words)) lengths.push_back(std::move(*found));
    if (lengths.back().length.largest_exponent == mersenne::max_exponent) break;
  }
  return lengths;
}

std::optional<Modulated> quickest_length(const LengthRules& rules, std::uint32_t exponent,
                                         std::uint32_t least_words) {
  if (exponent < rules.first_exponent) return std::nullopt;
  std::vector<std::uint32_t> candidates = candidate_words(rules);
  std::ranges::sort(candidates, {}, [&](std::uint32_t words) {
    return std::has_single_bit(words) ? words : words * rules.odd_cost;
  });
  constexpr std::uint32_t above_any_word = 48;  // Spares the search for primes.
  for (const std::uint32_t words : candidates) {
    if (words < least_words || exponent / words > above_any_word) continue;
    auto found = modulate(rules, words);
    if (!found || exponent > found->length.largest_exponent) continue;
    return exponent >= found->length.smallest_exponent ? found : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace moduli::detail::weighted
