// Products of polynomials over the integers, as far as their mixed-radix digits on the host.
#pragma once

#include "convolve/primes.hpp"
#include "moduli/convolve.hpp"

namespace moduli::detail {

/// Takes the digits of so many terms from the first. A term's lie `pitch` apart. Threads may call it at once.
using DigitSink =
    std::function<void(const std::uint64_t* digits, std::size_t pitch, std::size_t first, std::size_t count)>;

/// The operands are host arrays that are not empty. The sink writes to `out`, whose elements are the terms'
/// places.
void multiply_exactly(View a, View b, const View& out, const PrimeSet& set, const ConvolveOptions& options,
                      const DigitSink& sink);

}  // namespace moduli::detail
