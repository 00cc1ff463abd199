// Plain residues modulo 2^p - 1: the form that is the same for every engine, and is checked and stored.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "mersenne/engine.hpp"

namespace moduli::detail {

mpz_class mersenne_number(std::uint32_t exponent);

std::span<const std::uint64_t> limbs_of(const mpz_class& x);
mpz_class from_limbs(std::span<const std::uint64_t> limbs);
mpz_class from_wide(u128 x);
/// The low 128 bits.
u128 to_wide(const mpz_class& x);

/// The prime below 2^64 that checksums are taken modulo. It notices any damage within 63 adjacent bits.
inline constexpr std::uint64_t checksum_prime = 0 - std::uint64_t{59};
std::uint64_t checksum(std::span<const std::uint64_t> limbs);
inline std::uint64_t checksum(const mpz_class& x) { return checksum(limbs_of(x)); }

/// x 2^bits, for x below 2^p and bits up to p.
mpz_class rotated(const mpz_class& x, std::uint32_t bits, std::uint32_t exponent);

/// The product of divisors in decimal. It throws unless that divides 2^p - 1.
mpz_class product_of_factors(const std::vector<std::string>& factors, std::uint32_t exponent);

inline void set(MersenneEngine& engine, const mpz_class& x) { engine.set(limbs_of(x)); }
mpz_class get(const MersenneEngine& engine);

/// x becomes x^power, with the help of that operand.
void raise(MersenneEngine& engine, const mpz_class& x, const mpz_class& power, int operand);

}  // namespace moduli::detail
