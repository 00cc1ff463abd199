// Between a caller's terms and the words of a product's scratch space.
#pragma once

#include "arrays/site.hpp"
#include "convolve/steps.hpp"

namespace moduli::detail {

/// Reduces the terms modulo largest + 1, if that is set, and then each prime. Pads each row with zeros.
template <class T>
void load_terms(const Terms& from, std::optional<std::uint64_t> largest, const Residues<T>& to,
                std::size_t padded, std::span<const u128> primes, const Site& site);

/// Writes reduced words to an output of any type.
void store(const Terms& from, const Terms& to, const Site& site);

}  // namespace moduli::detail
