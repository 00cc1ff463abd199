// What lets one formula serve a word and a vector of words, whose comparisons give masks.
// A vector type supplies its own forms of these, and its own && || and !.
#pragma once

#include "moduli/core/word.hpp"

namespace moduli::detail {

MODULI_INLINE constexpr bool any(bool mask) { return mask; }

template <Word T>
MODULI_INLINE constexpr T choose(bool mask, T then, T otherwise) {
  return mask ? then : otherwise;
}

/// The bits that are set in any lane.
template <Word T>
MODULI_INLINE constexpr T all_bits(T x) {
  return x;
}

}  // namespace moduli::detail
