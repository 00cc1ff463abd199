// What the CPU's back end calls in the code that is compiled for each instruction set.
#pragma once

#include "factoring/search.hpp"
#include "platform/dispatch.hpp"

namespace moduli::detail {

/// A kernel may read so many indices past the last.
inline constexpr std::size_t spare_indices = 64;

/// Sieves a segment, and returns how many indices it left. `struck` is scratch space for a whole segment.
std::size_t sieve(const FactorSearch& search, const Segment& segment, std::uint8_t* struck,
                  std::uint32_t* indices);

/// Keeps, at the front, the indices whose candidates may be divisors, and returns how many.
using SuspectKernel = std::size_t (*)(std::uint32_t p, const Segment& segment, std::uint32_t* indices,
                                      std::size_t count);

}  // namespace moduli::detail

namespace moduli {
MODULI_DECLARE_PER_ISA(detail::SuspectKernel suspect_kernel(int candidate_bits);)
}
