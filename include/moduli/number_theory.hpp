// Factors, roots of unity, and primes that suit a transform. Numbers are below 2^128.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "moduli/arguments.hpp"

namespace moduli {

/// In decimal.
std::string to_string(u128 value);
template <Integer I>
std::string to_string(I value) {
  return (detail::is_negative(value) ? "-" : "") + to_string(u128{detail::magnitude(value)});
}

namespace detail {
/// m, from m - 1.
std::string modulus_text(u128 largest_residue);
}  // namespace detail

/// As is_prime, for a number below 2^max_prime_bits in 64-bit limbs, the least significant first.
bool is_probable_prime(std::span<const std::uint64_t> limbs);
/// A prime of this size takes about a minute.
inline constexpr std::size_t max_prime_bits = 65536;

struct PrimePower {
  u128 prime;
  int power;
  friend constexpr bool operator==(const PrimePower&, const PrimePower&) = default;
};

/// The prime factors, smallest first: none for 1, and 0 is an error. Primes are those of is_prime.
std::vector<PrimePower> factor(Natural<u128> number);

/// The least k from 1 up with a^k = 1 modulo m. An a that shares a factor with m is a std::domain_error.
u128 order(AnyInteger a, AnyModulus m);

/// The least generator of the multiplicative group modulo the prime.
u128 primitive_root(Natural<u128> prime);

/// primitive_root(prime)^((prime - 1) / length): a root of unity whose order is the length, which divides
/// prime
/// - 1.
u128 root_of_unity(Natural<u128> length, Natural<u128> prime);

/// The `count` largest primes of exactly `bits` bits that are 1 mod 2n, largest first.
/// Each has the roots for a cyclic or negacyclic transform of length n. Too few of them is an error.
std::vector<u128> ntt_primes(Natural<std::size_t> bits, Natural<u128> n, Natural<std::size_t> count);

inline constexpr std::size_t max_ntt_primes = 1'000'000;

}  // namespace moduli
