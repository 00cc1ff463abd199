// Factors, roots of unity, and primes that suit a transform. Numbers are below 2^128.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "moduli/core/config.hpp"

namespace moduli {

/// In decimal.
std::string to_string(u128 value);

struct PrimePower {
  u128 prime;
  int power;
  friend constexpr bool operator==(const PrimePower&, const PrimePower&) = default;
};

/// The prime factors of n, smallest first: none for 1, and 0 is an error. Primes are those of is_prime.
std::vector<PrimePower> factor(u128 n);

/// The least generator of the multiplicative group modulo the prime p.
u128 primitive_root(u128 p);

/// g^((p - 1) / n) with g = primitive_root(p): a root of unity of order exactly n. n must divide p - 1.
u128 root_of_unity(u128 n, u128 p);

/// The `count` largest primes of exactly `bits` bits that are 1 mod 2n, largest first.
/// Each has the roots for a cyclic or negacyclic transform of length n. Too few of them is an error.
std::vector<u128> ntt_primes(int bits, u128 n, std::size_t count);

inline constexpr std::size_t max_ntt_primes = 1'000'000;

}  // namespace moduli
