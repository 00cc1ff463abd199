// Rough times on one core, for choices that must not depend on the machine.
#pragma once

#include <cmath>

namespace moduli::detail {

inline double squaring_seconds(double exponent) { return 1e-10 * exponent; }

/// Of two residues, by GMP. A Jacobi symbol takes about as long.
inline double gcd_seconds(double exponent) { return 2.5e-9 * std::pow(exponent, 1.25); }

/// For each k of a factor 2kp + 1, before the sieve.
inline constexpr double trial_seconds = 7e-10;

/// What a GPU needs to start.
inline constexpr double gpu_start_seconds = 0.5;

}  // namespace moduli::detail
