// The integers and moduli that the array calls take, whatever their type at the call site.
#pragma once

#include <cstdint>
#include <type_traits>

#include "moduli/core/modulus.hpp"

namespace moduli {

/// The words that arrays of residues are made of.
template <class T>
concept ArrayWord =
    std::is_same_v<T, std::uint32_t> || std::is_same_v<T, std::uint64_t> || std::is_same_v<T, u128>;

/// Any built-in integer, with its sign. A floating value does not convert.
class AnyInteger {
 public:
  template <Integer I>
  constexpr AnyInteger(I value)
      : negative_(detail::is_negative(value)), magnitude_(detail::magnitude(value)) {}

  [[nodiscard]] constexpr bool is_negative() const { return negative_; }
  [[nodiscard]] constexpr u128 magnitude() const { return magnitude_; }

  template <Word T>
  [[nodiscard]] constexpr T modulo(const Modulus<T>& m) const {
    return negative_ ? m.neg(magnitude_) : m.reduce(magnitude_);
  }

  friend constexpr bool operator==(const AnyInteger&, const AnyInteger&) = default;

 private:
  bool negative_;
  u128 magnitude_;
};

/// A count or another number that T must hold. A negative one is an error, and a floating one does not
/// convert.
template <Word T>
class Natural {
 public:
  template <Integer I>
  constexpr Natural(I value) : value_(static_cast<T>(detail::magnitude(value))) {
    if (detail::is_negative(value)) throw std::invalid_argument("an argument is negative: use 0 or more");
    if (value_ != detail::magnitude(value))
      throw std::invalid_argument("an argument is too large: use less than 2^64");
  }

  constexpr operator T() const { return value_; }

 private:
  static_assert(sizeof(T) >= 8);
  T value_;
};

/// A modulus from 1 to 2^128: a positive integer, or a Modulus<T> of any width.
class AnyModulus {
 public:
  template <Integer I>
  constexpr AnyModulus(I value) : largest_residue_(detail::checked_modulus<u128>(value) - 1) {}
  template <Word T>
  constexpr AnyModulus(const Modulus<T>& modulus) : largest_residue_(modulus.max()) {}

  /// m - 1
  [[nodiscard]] constexpr u128 max() const { return largest_residue_; }

  /// A modulus above 2^width is an error.
  template <Word T>
  [[nodiscard]] constexpr Modulus<T> in_words() const {
    if (largest_residue_ == T(~T{0})) return Modulus<T>::power_of_two(detail::width<T>);
    // 2^128 fits no integer: its neighbour draws the same error.
    return Modulus<T>(largest_residue_ == ~u128{0} ? largest_residue_ : largest_residue_ + 1);
  }

 private:
  u128 largest_residue_;
};

}  // namespace moduli
