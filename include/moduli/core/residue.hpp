// Numbers modulo m with operators: Residue<T> for a run-time modulus, Mod<M> for a constant one.
#pragma once

#include "moduli/core/reduction.hpp"

namespace moduli {
namespace detail {

/// A modulus that travels with each value, so that a value never outlives it.
template <Word T>
struct RuntimeRing {
  static constexpr bool is_fixed = false;
  static constexpr bool may_be_even = true;
  T m = 1;
  Montgomery<T> field = {1, 1};

  [[nodiscard]] MODULI_INLINE constexpr T modulus() const { return m; }
  [[nodiscard]] MODULI_INLINE constexpr Montgomery<T> montgomery() const { return field; }
  /// x R modulo the odd part.
  [[nodiscard]] MODULI_INLINE constexpr T scale(T x) const {
    return divide<T>({remainder(x, field.odd), 0}, field.odd).remainder;
  }
};

template <Word T>
MODULI_INLINE constexpr RuntimeRing<T> ring_of(T m) {
  return {m, {odd_part(m), word_inverse(odd_part(m))}};
}

template <u128 M>
using WordHolding = std::conditional_t<((M - 1) >> 32) == 0, std::uint32_t,
                                       std::conditional_t<((M - 1) >> 64) == 0, std::uint64_t, u128>>;

template <Word T, T M>
struct FixedRing {
  static constexpr bool is_fixed = true;
  static constexpr bool may_be_even = M % 2 == 0;

  MODULI_INLINE static constexpr T modulus() { return M; }
  MODULI_INLINE static constexpr Montgomery<T> montgomery() {
    constexpr Montgomery<T> constants = ring_of(M).field;
    return constants;
  }
  MODULI_INLINE static constexpr T scale(T x) {
    constexpr RuntimeRing<T> ring = ring_of(M);
    constexpr T r_squared = ring.scale(ring.scale(1));
    return montgomery().mul(x, r_squared);
  }
};

/// Stands in for the low bits of a residue whose modulus is known to be odd.
struct NoBits {
  constexpr NoBits() = default;
  template <Word T>
  MODULI_INLINE constexpr explicit NoBits(T /*bits*/) {}
};

}  // namespace detail

template <Word T>
class Modulus;

/// A number modulo m = 2^k odd, held as its Montgomery form modulo odd and its low k bits.
/// So an even modulus adds only one plain product. An integer operand is reduced first.
template <Word T, class Ring = detail::RuntimeRing<T>>
class Residue {
 public:
  /// Zero. Its modulus is 1, unless the type fixes it.
  constexpr Residue() = default;
  template <Integer I>
  MODULI_INLINE constexpr Residue(I x) requires(Ring::is_fixed) : Residue(Residue().like(x)) {}

  /// In [0, m).
  [[nodiscard]] MODULI_INLINE constexpr T value() const {
    const auto field = ring_.montgomery();
    const T rest = field.reduce({0, scaled_});
    if constexpr (Ring::may_be_even) {
      return rest + field.odd * ((low_ - rest) * field.inverse & low_mask());
    } else {
      return rest;
    }
  }
  /// 0 stands for 2^width.
  [[nodiscard]] MODULI_INLINE constexpr T modulus() const { return ring_.modulus(); }

  /// Empty if the value shares a factor with the modulus.
  [[nodiscard]] MODULI_FN constexpr Optional<Residue> inverse() const {
    const Optional<T> found = detail::invert(value(), modulus());
    return found ? Optional<Residue>(like(*found)) : Optional<Residue>();
  }

  /// A negative exponent needs an inverse, or it is a std::domain_error.
  template <Integer E>
  [[nodiscard]] MODULI_FN constexpr Residue pow(E exponent) const {
    Residue square = detail::is_negative(exponent) ? *inverse() : *this;
    auto bits = detail::magnitude(exponent);
    if (bits == 0) return like(1U);
    for (; bits % 2 == 0; bits >>= 1) square *= square;
    // From the low bit up, so that only the squarings wait for each other.
    Residue power = square;
    while ((bits >>= 1) != 0) {
      square *= square;
      power = choose(bits % 2 != 0, power * square, power);
    }
    return power;
  }

  MODULI_INLINE constexpr Residue& operator+=(const Residue& other) {
    require_same_modulus(other);
    scaled_ = detail::add_reduced(scaled_, other.scaled_, other.ring_.montgomery().odd);
    if constexpr (Ring::may_be_even) low_ += other.low_;
    return *this;
  }
  MODULI_INLINE constexpr Residue& operator-=(const Residue& other) {
    require_same_modulus(other);
    scaled_ = detail::sub_reduced(scaled_, other.scaled_, other.ring_.montgomery().odd);
    if constexpr (Ring::may_be_even) low_ -= other.low_;
    return *this;
  }
  MODULI_INLINE constexpr Residue& operator*=(const Residue& other) {
    require_same_modulus(other);
    scaled_ = other.ring_.montgomery().mul(scaled_, other.scaled_);
    if constexpr (Ring::may_be_even) {
      // A branch that always goes one way, and that a loop tests once.
      if (other.modulus() != other.ring_.montgomery().odd) low_ *= other.low_;
    }
    return *this;
  }
  /// A divisor with no inverse is a std::domain_error.
  MODULI_FN constexpr Residue& operator/=(const Residue& other) { return *this *= *other.inverse(); }

  MODULI_INLINE constexpr Residue operator+() const { return *this; }
  MODULI_INLINE constexpr Residue operator-() const { return Residue(ring_, 0, 0) -= *this; }

  MODULI_INLINE friend constexpr bool operator==(const Residue& a, const Residue& b) {
    a.require_same_modulus(b);
    if constexpr (Ring::may_be_even) {
      if (((a.low_ ^ b.low_) & a.low_mask()) != 0) return false;
    }
    return a.scaled_ == b.scaled_;
  }
  template <Integer I>
  MODULI_INLINE friend constexpr bool operator==(const Residue& a, I b) {
    return a.value() == detail::remainder(b, a.modulus());
  }

  /// With masks, since a branch on an exponent's bits cannot be predicted.
  MODULI_INLINE friend constexpr Residue choose(bool first, Residue a, const Residue& b) {
    const T mask = T{first} - 1;
    a.scaled_ ^= (a.scaled_ ^ b.scaled_) & mask;
    if constexpr (Ring::may_be_even) a.low_ ^= (a.low_ ^ b.low_) & mask;
    return a;
  }

// The other forms of an operator, from its assignment.
#define MODULI_RESIDUE_OPERATOR(op, assign)                                                              \
  template <Integer I>                                                                                   \
  MODULI_INLINE constexpr Residue& operator assign(I other) {                                            \
    return *this assign like(other);                                                                     \
  }                                                                                                      \
  MODULI_INLINE friend constexpr Residue operator op(Residue a, const Residue& b) { return a assign b; } \
  template <Integer I>                                                                                   \
  MODULI_INLINE friend constexpr Residue operator op(Residue a, I b) {                                   \
    return a assign b;                                                                                   \
  }                                                                                                      \
  template <Integer I>                                                                                   \
  MODULI_INLINE friend constexpr Residue operator op(I a, const Residue& b) {                            \
    return b.like(a) assign b;                                                                           \
  }
  MODULI_RESIDUE_OPERATOR(+, +=)
  MODULI_RESIDUE_OPERATOR(-, -=)
  MODULI_RESIDUE_OPERATOR(*, *=)
  MODULI_RESIDUE_OPERATOR(/, /=)
#undef MODULI_RESIDUE_OPERATOR

 private:
  friend class Modulus<T>;

  MODULI_INLINE constexpr Residue(Ring ring, T scaled, T low) : ring_(ring), scaled_(scaled), low_(low) {}

  /// x, with this value's modulus.
  template <Integer I>
  [[nodiscard]] MODULI_INLINE constexpr Residue like(I x) const {
    T word = static_cast<T>(detail::magnitude(x));
    if (sizeof(I) > sizeof(T) || detail::is_negative(x)) word = detail::remainder(x, modulus());
    return {ring_, ring_.scale(word), word};
  }

  [[nodiscard]] MODULI_INLINE constexpr T low_mask() const { return ~modulus() & (modulus() - 1); }

  MODULI_INLINE constexpr void require_same_modulus(const Residue& other) const {
    if (modulus() != other.modulus()) {
      detail::fail<std::invalid_argument>("the residues have different moduli: make both from one Modulus");
    }
  }

  [[no_unique_address]] Ring ring_{};
  T scaled_ = 0;  // x R modulo the odd part.
  [[no_unique_address]] std::conditional_t<Ring::may_be_even, T, detail::NoBits> low_{};
};

/// A number modulo the constant M, in the narrowest word that holds it: just that word if M is odd.
template <u128 M>
requires(M != 0) using Mod =
    Residue<detail::WordHolding<M>,
            detail::FixedRing<detail::WordHolding<M>, static_cast<detail::WordHolding<M>>(M)>>;

}  // namespace moduli
