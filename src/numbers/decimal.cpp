#include <cstdint>

#include "moduli/number_theory.hpp"

namespace moduli {

std::string to_string(u128 value) {
  constexpr std::uint64_t ten_to_19 = 10'000'000'000'000'000'000U;
  if (value < ten_to_19) return std::to_string(static_cast<std::uint64_t>(value));
  const std::string low = to_string(value % ten_to_19);
  return to_string(value / ten_to_19) + std::string(19 - low.size(), '0') + low;
}

std::string detail::modulus_text(u128 largest_residue) {
  return largest_residue == ~u128{0} ? "2^128" : to_string(largest_residue + 1);
}

}  // namespace moduli
