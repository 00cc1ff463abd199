// The transform lengths, their primes, and the exponents that each takes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "moduli/mersenne.hpp"

namespace moduli::detail::weighted {

inline constexpr std::array<std::uint32_t, 5> one_to_nine = {1, 3, 5, 7, 9};
/// With these no length is an eighth above the one before. The exact fields' sums have no room for 11 and 13.
inline constexpr std::array<std::uint32_t, 8> one_to_fifteen = {1, 3, 5, 7, 9, 11, 13, 15};

/// What a back end offers.
struct LengthRules {
  mersenne::Engine engine;
  int primes;  // These two are the exact engine's.
  int prime_bits;
  std::uint32_t shortest_line;   // In points.
  std::uint32_t first_exponent;  // Below it, squaring limb by limb is quicker.
  double odd_cost;  // The time for a word where the length has an odd factor, against a power of two's.
  std::span<const std::uint32_t> odd_parts = one_to_nine;  // Each times a power of two.
  int gain = 1;  // A product's words may be this many times a square's.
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
