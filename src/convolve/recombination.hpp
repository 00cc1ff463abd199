// From a term's residues modulo a few primes below 2^50 to its mixed-radix digits, and on to any residue.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "moduli/core/exact_doubles.hpp"

namespace moduli::detail {

/// A constant plus multiples of a few words below 2^50, modulo m.
///
/// Each constant is within m / 2, so the quotient is within 2^51. Doubles miss it by less than 3/2 and
/// rounding adds 1/2, so the remainder is within 2m, and its low word tells it.
struct Combination {
  static constexpr int most_terms = 4;
  static constexpr std::uint64_t largest_modulus = std::uint64_t{1} << 62;

  std::uint64_t modulus;
  std::uint64_t weights[most_terms + 1];  ///< The last is the constant.
  double ratios[most_terms + 1];

  /// The weight is reduced.
  void set(int term, std::uint64_t weight) {
    weights[term] = weight > modulus / 2 ? weight - modulus : weight;
    ratios[term] =
        static_cast<double>(static_cast<std::int64_t>(weights[term])) / static_cast<double>(modulus);
  }

  template <class L, class Words>
  [[nodiscard]] MODULI_INLINE Words of(const Words* words, int terms) const {
    typename L::Reals quotient = typename L::Reals{} + ratios[most_terms];
    Words sum = L::splat(weights[most_terms] + 2 * modulus + rounder_bits * modulus);
    MODULI_UNROLL
    for (int i = 0; i < terms; ++i) {
      quotient += (L::as_reals(words[i] | rounder_bits) - rounder) * ratios[i];
      sum += words[i] * weights[i];
    }
    sum -= L::as_words(quotient + rounder) * modulus;
    return L::reduce_once(L::reduce_once(sum, L::splat(2 * modulus)), L::splat(modulus));
  }
};

struct Recombination {
  int primes;
  bool is_centred;  ///< Else the first residue is its own digit.
  bool evaluates;
  Combination digits[Combination::most_terms];
  Combination result;

  /// The residues lie `pitch` apart, and become the digits. Or else the result is written to `out`.
  template <class L, int Primes, int Vectors = 1>
  MODULI_INLINE void apply(std::uint64_t* residues, std::size_t pitch, std::uint64_t* out) const {
    typename L::Words words[Vectors][Primes];
    MODULI_UNROLL
    for (int i = 0; i < Primes; ++i) {
      MODULI_UNROLL
      for (int k = 0; k < Vectors; ++k) {
        std::uint64_t* const place = residues + i * pitch + k * L::count;
        words[k][i] = L::load(place);
        if (i == 0 && !is_centred) continue;
        words[k][i] = digits[i].of<L>(words[k], i + 1);
        if (!evaluates) L::store(place, words[k][i]);
      }
    }
    if (!evaluates) return;
    MODULI_UNROLL
    for (int k = 0; k < Vectors; ++k) L::store(out + k * L::count, result.of<L>(words[k], Primes));
  }

  /// Calls body(std::integral_constant<int, primes>).
  template <int Primes = 1, class Body>
  __attribute__((always_inline)) void with_primes(const Body& body) const {
    if constexpr (Primes < Combination::most_terms) {
      if (primes > Primes) return with_primes<Primes + 1>(body);
    }
    body(std::integral_constant<int, Primes>());
  }
};

}  // namespace moduli::detail
