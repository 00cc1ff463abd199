// Constants for the cases and the reference, as plain data that can be copied to a GPU.
#pragma once

#include "verify/precise.hpp"

namespace moduli::verify {

template <class T>
struct Tables {
  static constexpr int arctangent_steps = 128;
  static constexpr int turn_words = 20;  // A word of zeros, then 192 bits beyond the greatest exponent.
  static constexpr int near_turn_count = Format<T>::max_exponent;
  static constexpr int special_count = 128;

  Accurate<T> arctangents[arctangent_steps + 1];  ///< atan(k / arctangent_steps)
  Accurate<T> pi;
  std::uint64_t turns_per_radian[turn_words];  ///< 1 / (2 pi), from the place of 2^63 down
  T near_turns[near_turn_count];  ///< For each exponent, the value below it that is nearest to a multiple of
                                  ///< 2 pi
  T specials[special_count];      ///< The most important first
};

/// Computed on the first call.
template <class T>
const Tables<T>& tables_for();

}  // namespace moduli::verify
