#include "factoring/search.hpp"

#include <algorithm>
#include <numeric>

#include "moduli/core/modulus.hpp"
#include "moduli/core/prime.hpp"

namespace moduli::detail {

FactorSearch::FactorSearch(std::uint32_t exponent, u128 low, u128 high, std::uint32_t depth)
    : p(exponent), candidate_bits(bit_length(high - 1)) {
  const std::uint64_t twice = 2 * std::uint64_t{p};
  const u128 count = (high - low) / twice;
  // The widest wheel whose segments are full enough to repay their set-up.
  std::uint64_t wheel = 4;
  for (const std::uint64_t prime : {3, 5, 7, 11}) {
    if (count < u128{wheel} * prime * segment_length / 2) break;
    wheel *= prime;
  }
  for (std::uint64_t k = 0; k < wheel; ++k) {
    const std::uint64_t q = twice * k + 1;
    // 2 is a square modulo a factor.
    if ((q % 8 == 1 || q % 8 == 7) && std::gcd(q, wheel) == 1) offsets.push_back(twice * k);
  }
  const std::uint64_t step = twice * wheel;
  rows = {(low - 1) / step * step + 1, high, step, offsets.data(),
          static_cast<std::uint32_t>(offsets.size())};

  // A prime must not strike itself out, and takes as long to set up as a few tests.
  const u128 limit = std::min({u128{depth}, low, count / 16});
  for (std::uint32_t prime = 3; prime < limit; prime += 2) {
    if (!is_prime(prime) || step % prime == 0) continue;
    const Modulus<std::uint32_t> m(prime);
    const std::uint32_t weight = m.neg(*m.inverse(step));
    primes.push_back(
        {prime, {weight, m.mul(weight, u128{1} << 32), m.mul(weight, u128{1} << 64)}, UINT64_MAX / prime});
  }
}

}  // namespace moduli::detail
