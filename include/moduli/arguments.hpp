// The integers and moduli that the array calls take, whatever their type at the call site.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <type_traits>

#include "moduli/core/config.hpp"

namespace moduli {

/// The words that arrays of residues are made of.
template <class T>
concept ArrayWord =
    std::is_same_v<T, std::uint32_t> || std::is_same_v<T, std::uint64_t> || std::is_same_v<T, u128>;

/// Any built-in integer, with its sign. A floating value does not convert.
class AnyInteger {
 public:
  template <class I>
  requires std::is_integral_v<I> || std::is_same_v<I, u128> || std::is_same_v<I, i128>
  constexpr AnyInteger(I value)
      : negative_(value < I{1} && value != I{0}),
        magnitude_(negative_ ? -static_cast<u128>(value) : static_cast<u128>(value)) {}

  [[nodiscard]] constexpr bool negative() const { return negative_; }
  [[nodiscard]] constexpr u128 magnitude() const { return magnitude_; }

 private:
  bool negative_;
  u128 magnitude_;
};

/// A modulus from 1 to 2^128: a positive integer, or a Modulus<T> of any width.
class AnyModulus {
 public:
  template <class I>
  requires std::is_convertible_v<I, AnyInteger>
  constexpr AnyModulus(I value) : largest_residue_(AnyInteger(value).magnitude() - 1) {
    if (AnyInteger(value).negative() || AnyInteger(value).magnitude() == 0) {
      throw std::invalid_argument("the modulus must be at least 1");
    }
  }
  template <template <class> class M, class T>
  requires requires { M<T>::power_of_two(1); }
  constexpr AnyModulus(const M<T>& modulus) : largest_residue_(modulus.neg(T{1})) {}

  /// m - 1, which unlike m always fits.
  [[nodiscard]] constexpr u128 largest_residue() const { return largest_residue_; }

 private:
  u128 largest_residue_;
};

}  // namespace moduli
