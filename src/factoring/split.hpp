// The primes of a divisor that P-1 has found.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <vector>

namespace moduli::detail {

struct Split {
  std::vector<mpz_class> primes;  ///< Smallest first.
  mpz_class rest = 1;             ///< What would not come apart.
};

/// The divisor divides 2^p - 1, and the order of 3 modulo each of its primes has no factor above the bound
/// but p.
Split split_divisor(const mpz_class& divisor, std::uint32_t p, std::uint64_t bound);

}  // namespace moduli::detail
