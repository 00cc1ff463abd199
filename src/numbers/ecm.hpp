// Lenstra's elliptic curve method.
#pragma once

#include "moduli/core/reduction.hpp"

namespace moduli::detail {

/// A proper divisor of n, which is composite, not a square, and has no factor below 2^10.
u128 divisor_by_ecm(u128 n);

}  // namespace moduli::detail
