// The transform lengths, their primes, and the exponents that each takes.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "moduli/mersenne.hpp"

namespace moduli::detail::weighted {

/// What a back end offers.
struct LengthRules {
  mersenne::Engine engine;
  int primes;  // These two are the exact engine's.
  int prime_bits;
  std::uint32_t shortest_line;   // In points.
  std::uint32_t first_exponent;  // Below it, squaring limb by limb is quicker.
  double odd_cost;  // The time for a word where the length has an odd factor, against a power of two's.
  int gain = 1;     // A product's words may be this many times a square's.
};

struct Modulated {
  mersenne::Engine engine;
  mersenne::Length length = {};
  std::vector<std::uint64_t> primes = {};  // The largest that are -1 modulo the number of points.
};

/// In increasing order, up to the first that takes mersenne::max_exponent.
std::vector<Modulated> all_lengths(const LengthRules& rules);

/// The quickest length for the exponent, or none if it is too small for any.
std::optional<Modulated> quickest_length(const LengthRules& rules, std::uint32_t exponent,
                                         std::uint32_t least_words = 0);

}  // namespace moduli::detail::weighted
