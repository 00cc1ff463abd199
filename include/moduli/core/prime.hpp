// The Baillie-PSW primality test, with the extra strong Lucas test.
#pragma once

#include "moduli/core/choice.hpp"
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

/// n is a Modulus, or a vector of moduli with the same members. It is odd, and above 2.
template <class M>
MODULI_INLINE constexpr auto is_strong_probable_prime_to_base_2(const M& n) {
  const auto exponent = n.max();
  const auto one = n.residue(decltype(exponent)(1));
  const auto minus_one = n.residue(exponent);
  auto x = one;
  auto passes = exponent == 0;
  for (int bit = bit_length(all_bits(exponent)) - 1; bit > 0; --bit) {
    const auto set = (exponent >> bit & 1) != 0;
    x = x * x;
    x = choose(set, x + x, x);
    // From the odd part of the exponent on, only squarings are left.
    const auto ending = (exponent >> bit << bit) == exponent;
    if (any(ending)) passes = passes || (ending && (x == minus_one || (set && x == one)));
  }
  return passes;
}

/// Bit r says that P^2 - 4 is a non-residue of the odd numbers that are r modulo it.
template <unsigned P>
inline constexpr std::uint32_t non_residue_classes = [] {
  std::uint32_t classes = 0;
  for (unsigned n = 1, d = P * P - 4; n < 2 * d; n += 2)
    classes |= std::uint32_t{jacobi(d, n) == -1} << n % d;
  return classes;
}();

/// Baillie's choice: the least P from 3 up that makes P^2 - 4 a non-residue. 0 if the search shows that n is
/// composite. n is prime to 210, and above any P^2 - 4 that is tried.
template <Word T>
MODULI_INLINE constexpr T lucas_parameter(T n) {
  // Four symbols at once, with no branch, settle fifteen numbers in sixteen.
  const auto r = static_cast<unsigned>(n % (5 * 21 * 32));
  const unsigned found = (non_residue_classes<3> >> r % 5 & 1) | (non_residue_classes<4> >> r % 12 & 1) << 1 |
                         (non_residue_classes<5> >> r % 21 & 1) << 2 |
                         (non_residue_classes<6> >> r % 32 & 1) << 3;
  if (found != 0) return 3 + trailing_zeros(found);
  for (T p = 7;; ++p) {
    const int symbol = jacobi<T>(p * p - 4, n);
    if (symbol != 1) return symbol == 0 ? 0 : p;
    // A square has no such P. Few other numbers get this far.
    if (p == 20 && square_root(n) * square_root(n) == n) return 0;
  }
}

/// With Q = 1, and n as above, but not 2^width - 1.
template <class M, class Words>
MODULI_INLINE constexpr auto is_extra_strong_lucas_probable_prime(const M& n, const Words& parameter) {
  const Words index = n.value() + 1;
  const auto zero = n.residue(Words(0));
  const auto two = n.residue(Words(2));
  const auto p = n.residue(parameter);
  // V(k) and V(k + 1), where k runs through the leading bits of the index.
  auto v = two;
  auto v_next = p;
  auto passes = index == 0;
  for (int bit = bit_length(all_bits(index)) - 1; bit > 0; --bit) {
    const auto set = (index >> bit & 1) != 0;
    const auto middle = v * v_next - p;
    const auto half = choose(set, v_next, v);
    const auto doubled = half * half - two;
    v = choose(set, middle, doubled);
    v_next = choose(set, doubled, middle);
    const auto ending = (index >> bit << bit) == index;
    if (!any(ending)) continue;
    if (bit > 1) passes = passes || (ending && v == zero);
    // D U(k) = 2 V(k + 1) - P V(k), and here V(k) is 2 or -2.
    passes =
        passes || (ending && set && ((v == two && v_next == p) || (v + two == zero && v_next + p == zero)));
  }
  return passes && parameter != 0;
}

/// Whether an odd prime of the list divides n. The multiples of q are what a product with 1 / q makes small.
template <Word T, unsigned... Primes, class Words>
MODULI_INLINE constexpr auto divisible_by_any(const Words& n) {
  return (!(Words(~T{0} / Primes) < n * std::integral_constant<T, word_inverse<T>(Primes)>::value) || ...);
}

/// Below this, a number with no smaller factor among the sieve's primes is prime.
inline constexpr unsigned sieve_limit = 67 * 67;

/// For n from 64 up.
template <Word T, class Words>
MODULI_INLINE constexpr auto has_small_factor(const Words& n) {
  return (n & 1) == 0 ||
         divisible_by_any<T, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61>(n);
}

/// For n below 64.
template <Word T>
MODULI_INLINE constexpr bool is_tiny_prime(T n) {
  return n == 2 || (n > 1 && n % 2 != 0 && (n < 8 || !divisible_by_any<T, 3, 5, 7>(n)));
}

template <Word T>
MODULI_FN constexpr bool is_prime_word(T n) {
  if (n < 64) return is_tiny_prime(n);
  if (has_small_factor<T>(n)) return false;
  if (n < sieve_limit) return true;
  const Modulus<T> modulus(n);
  return is_strong_probable_prime_to_base_2(modulus) &&
         is_extra_strong_lucas_probable_prime(modulus, lucas_parameter(n));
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
