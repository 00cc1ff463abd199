// The Baillie-PSW primality test.
#pragma once

#include "moduli/core/modulus.hpp"

namespace moduli {
namespace detail {

/// The Jacobi symbol (a / n), for odd n.
template <Word T>
MODULI_FN constexpr int jacobi(T a, T n) {
  int sign = 1;
  while (a != 0) {
    const int twos = trailing_zeros(a);
    a >>= twos;
    if (twos % 2 != 0 && (n % 8 == 3 || n % 8 == 5)) sign = -sign;
    if (a % 4 == 3 && n % 4 == 3) sign = -sign;
    const T rest = n % a;
    n = a;
    a = rest;
  }
  return n == 1 ? sign : 0;
}

/// The floor of the square root of n, which is not 0, by Newton's method from above.
template <Word T>
MODULI_FN constexpr T square_root(T n) {
  T root = T{1} << (bit_length(n) + 1) / 2;
  for (T next = (root + n / root) / 2; next < root; next = (root + n / root) / 2) root = next;
  return root;
}

template <Word T>
MODULI_FN constexpr bool is_strong_probable_prime_to_base_2(const Modulus<T>& n) {
  const Residue<T> one = n.residue(1U);
  const int twos = trailing_zeros(n.max());
  Residue<T> x = (one + one).pow(n.max() >> twos);
  if (x == one) return true;
  for (int i = 1; i < twos && x != -one; ++i) x *= x;
  return x == -one;
}

/// With Selfridge's parameters: P = 1, Q = (1 - D) / 4, and D the first non-residue of 5, -7, 9, -11 ...
/// n is odd, above any D that is tried, and not 2^width - 1.
template <Word T>
MODULI_FN constexpr bool is_strong_lucas_probable_prime(const Modulus<T>& n) {
  std::int64_t d = 5;
  // Every D is 1 mod 4, so (D / n) = (n / |D|).
  for (int symbol = 0; (symbol = jacobi(remainder(n.value(), magnitude(d)), magnitude(d))) != -1;) {
    if (symbol == 0) return false;
    // A square has no such D. Few other numbers get this far.
    if (d == 17 && square_root(n.value()) * square_root(n.value()) == n.value()) return false;
    d = d > 0 ? -d - 2 : 2 - d;
  }
  const int twos = trailing_zeros<T>(n.value() + 1);
  const T odd = (n.value() + 1) >> twos;
  const Residue<T> zero = n.residue(0U);
  const Residue<T> q = n.residue((1 - d) / 4);
  // V(k), V(k + 1) and Q^k, where k runs through the leading bits of odd.
  Residue<T> v = n.residue(2U);
  Residue<T> v_next = n.residue(1U);
  Residue<T> q_power = v_next;
  for (int bit = bit_length(odd) - 1; bit >= 0; --bit) {
    const bool set = (odd >> bit) % 2 != 0;
    const Residue<T> middle = v * v_next - q_power;
    const Residue<T> q_half = set ? q_power * q : q_power;
    const Residue<T> half = set ? v_next : v;
    const Residue<T> doubled = half * half - (q_half + q_half);
    v = set ? middle : doubled;
    v_next = set ? doubled : middle;
    q_power *= q_half;
  }
  if (v_next + v_next == v) return true;  // D U(k) = 2 V(k + 1) - V(k)
  for (int i = 1; i < twos && v != zero; ++i) {
    v = v * v - (q_power + q_power);
    q_power *= q_power;
  }
  return v == zero;
}

template <unsigned... Primes, Word T>
MODULI_INLINE constexpr bool divisible_by_any(T n) {
  return ((n % Primes == 0) || ...);
}

template <Word T>
MODULI_FN constexpr bool is_prime_word(T n) {
  if (n < 64) {
    return n == 2 || n == 3 || n == 5 || n == 7 || (n > 1 && !divisible_by_any<2, 3, 5, 7>(n));
  }
  if (divisible_by_any<2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61>(n)) return false;
  if (n < 67 * 67) return true;
  const Modulus<T> modulus(n);
  return is_strong_probable_prime_to_base_2(modulus) && is_strong_lucas_probable_prime(modulus);
}

}  // namespace detail

/// Proven below 2^64, where the test is known to make no mistake. Above, true means a Baillie-PSW
/// probable prime: no composite one has been found. Numbers below 2 are not prime.
template <Integer I>
MODULI_FN constexpr bool is_prime(I n) {
  if (detail::is_negative(n)) return false;
  const auto size = detail::magnitude(n);
  if constexpr (detail::width<I> == 128) {
    if ((size >> 64) != 0) return detail::is_prime_word(size);
  }
  return detail::is_prime_word(static_cast<std::uint64_t>(size));
}

}  // namespace moduli
