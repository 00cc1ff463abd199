// Powers, inverses and square roots, for a Modulus or for a vector of moduli with the same members.
#pragma once

#include "moduli/core/choice.hpp"
#include "moduli/core/prime.hpp"

namespace moduli::detail {

/// x to the power of an exponent, which each lane may have of its own. limb(k) gives its bits from 64 k up.
/// Two bits a step: a lane can choose among four factors for much less than a product costs.
template <class R, class Limb>
MODULI_INLINE constexpr R power(const R& x, const R& one, std::size_t limbs, const Limb& limb) {
  const R square = x * x;
  const R cube = square * x;
  R result = one;
  bool started = false;
  while (limbs-- > 0) {
    const auto bits = limb(limbs);
    for (int bit = started ? 62 : (bit_length(all_bits(bits) | 1) - 1) & ~1; bit >= 0; bit -= 2) {
      const auto low = (bits >> bit & 1) != 0;
      const auto high = (bits >> bit & 2) != 0;
      const R factor = choose(high, choose(low, cube, square), choose(low, x, one));
      if (started) {
        result = result * result;
        result = result * result;
        if (any(low || high)) result = result * factor;
      } else {
        result = factor;
        started = true;
      }
    }
  }
  return result;
}

/// Inverts `count` reduced values with three products each, and one call of invert(value&), which says
/// whether there is an inverse. If any value has none, this returns false and changes nothing.
template <class M, class Words, class Invert>
MODULI_INLINE constexpr bool invert_all(const M& m, Words* values, Words* room, int count,
                                        const Invert& invert) {
  Words product = values[0];
  for (int i = 1; i < count; ++i) {
    room[i] = product;
    product = m.mul(product, values[i]);
  }
  if (!invert(product)) return false;
  for (int i = count - 1; i > 0; --i) {
    const Words rest = m.mul(product, values[i]);
    values[i] = m.mul(product, room[i]);
    product = rest;
  }
  values[0] = product;
  return true;
}

template <Word T>
MODULI_INLINE constexpr bool invert_all(const Modulus<T>& m, T* values, T* room, int count) {
  return invert_all(m, values, room, count, [&m](T& x) {
    const Optional<T> inverse = m.inverse(x);
    x = inverse.value_or(0);
    return inverse.has_value();
  });
}

/// A number whose order is the largest power of two that divides p - 1, or 0 if p is not prime.
template <Word T>
MODULI_FN constexpr T root_of_even_order(const Modulus<T>& p) {
  if (!is_prime(p.value())) return 0;
  if (p.value() % 4 != 1) return p.max();
  T base = 2;
  while (jacobi(base, p.value()) != -1) ++base;
  return p.pow(base, odd_part(p.max()));
}

/// The smaller square root of the reduced a, if it has any: the caller checks. By Tonelli and Shanks' method,
/// with the same steps for every a. `root` is root_of_even_order.
template <class M, class Words, Word T>
MODULI_INLINE constexpr Words square_root_modulo(const M& m, const Words& a, T prime, T root) {
  const int twos = trailing_zeros<T>(prime - 1);
  const auto one = m.residue(Words(1));
  const auto half =
      power(m.residue(a), one, 1, [=](std::size_t /*limb*/) { return Words(prime >> twos >> 1); });
  auto x = half * m.residue(a);
  auto error = half * x;  // x^2 / a. Each round halves the order that it may have.
  auto correction = m.residue(Words(root));
  for (int round = twos; round > 1; --round) {
    auto sign = error;
    for (int i = 2; i < round; ++i) sign = sign * sign;
    const auto right = sign == one;
    x = choose(right, x, x * correction);
    correction = correction * correction;
    error = choose(right, error, error * correction);
  }
  const Words other = m.neg(x.value());
  return choose(other < x.value(), other, x.value());
}

}  // namespace moduli::detail
