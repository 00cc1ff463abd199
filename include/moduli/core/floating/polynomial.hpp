// Polynomials, with coefficients from the constant one up.
#pragma once

#include "moduli/core/config.hpp"

namespace moduli::detail {

/// The polynomial of the first coefficient, the third, and so on.
template <class V, class... T>
MODULI_INLINE constexpr V alternate_terms(const V& z, typename V::Lane first,
                                          [[maybe_unused]] typename V::Lane skipped = 0, T... others) {
  if constexpr (sizeof...(T) == 0) {
    return first;
  } else {
    return V::fma(alternate_terms(z, others...), z, first);
  }
}

/// Odd and even terms make two short chains of products. They cancel, so the `Leading` ones stay in one
/// chain.
template <int Leading, class V, class... T>
MODULI_INLINE constexpr V polynomial(const V& z, typename V::Lane first, T... others) {
  if constexpr (Leading > 0) {
    return V::fma(polynomial<Leading - 1>(z, others...), z, first);
  } else {
    return V::fma(alternate_terms(z * z, others...), z, alternate_terms(z * z, first, others...));
  }
}

}  // namespace moduli::detail
