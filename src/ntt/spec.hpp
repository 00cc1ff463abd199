// From a caller's arguments to a checked description of a transform.
#pragma once

#include "ntt/backend.hpp"

namespace moduli::detail {

/// Each error says what would work.
template <class T>
NttSpec<T> checked_spec(std::size_t length, AnyModulus prime, const NttOptions& options);

/// Some root of this order, which divides p - 1. That need not be factored.
u128 any_root(std::size_t order, u128 p);

}  // namespace moduli::detail
