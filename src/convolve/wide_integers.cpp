#include <algorithm>

#include "moduli/convolve.hpp"
#include "moduli/core/wide.hpp"

namespace moduli {

std::string WideIntegers::decimal(std::size_t index) const {
  const std::span<const std::uint64_t> bits = (*this)[index];
  const bool negative = bits.back() >> 63 != 0;
  std::vector<std::uint64_t> rest(bits.begin(), bits.end());
  if (negative) {
    bool carry = true;
    for (std::uint64_t& word : rest) {
      word = ~word + (carry ? 1 : 0);
      carry = carry && word == 0;
    }
  }
  constexpr std::uint64_t group = 10'000'000'000'000'000'000U;
  constexpr std::size_t group_digits = 19;
  std::string text;
  for (;;) {
    std::uint64_t remainder = 0;
    for (std::size_t k = words; k-- > 0;) {
      const auto division = detail::divide<std::uint64_t>({remainder, rest[k]}, group);
      rest[k] = division.quotient;
      remainder = division.remainder;
    }
    const std::string digits = std::to_string(remainder);
    text.insert(0, digits);
    if (std::ranges::max(rest) == 0) return negative ? "-" + text : text;
    text.insert(0, group_digits - digits.size(), '0');
  }
}

}  // namespace moduli
