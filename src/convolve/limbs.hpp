// From the mixed-radix digits of a product of integers to its limbs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "moduli/core/config.hpp"
#include "platform/dispatch.hpp"

namespace moduli {

// A term's digits lie `pitch` apart. Three primes hold the sum of 2^21 products of limbs, and four any. The
// result is what carries past the last limb: a term is below 2^158, so that fits.
MODULI_DECLARE_PER_ISA(u128 write_limbs(const u128* primes, std::size_t prime_count,
                                        const std::uint64_t* digits, std::size_t pitch, std::size_t count,
                                        std::uint64_t* out);)

}  // namespace moduli
