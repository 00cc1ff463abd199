// What convolve does to one value on its way into the transforms, and on its way out.
#pragma once

#include <cstddef>
#include <cstdint>

#include "moduli/core/modulus.hpp"

namespace moduli::detail {

/// Six primes of 50 bits hold any sum of 2^30 products of two 128-bit numbers.
inline constexpr int max_primes = 6;

/// Copies an operand into a transform's row, and pads it with zeros.
template <class In, class W>
struct Load {
  const In* operand;
  std::size_t size;
  Modulus<WordFor<In>> modulus;  ///< Unused for a signed operand, which is exact.
  Modulus<W> prime;
  W* row;

  MODULI_INLINE void operator()(std::size_t j) const {
    In x = j < size ? operand[j] : 0;
    if constexpr (Word<In>) {
      if (x > modulus.max()) x = modulus.reduce(x);
    }
    row[j] = !is_negative(x) && magnitude(x) <= W(~W{0}) ? static_cast<W>(x) : prime.reduce(x);
  }
};

/// The products modulo each prime, one row after another.
template <class W>
struct ProductRows {
  const W* rows;
  std::size_t length;
  std::size_t size;    ///< Of the result.
  std::size_t folded;  ///< Terms past the result's end that wrap onto its start.
  bool negacyclic;

  [[nodiscard]] MODULI_INLINE W term(int row, std::size_t j, W prime) const {
    const W* x = rows + row * length + j;
    if (j >= folded) return *x;
    return negacyclic ? sub_reduced(*x, x[size], prime) : add_reduced(*x, x[size], prime);
  }
};

/// The modulus is the transform's own prime.
template <class Out, class W>
struct StoreDirect {
  W prime;
  Out* out;

  MODULI_INLINE void operator()(const ProductRows<W>& product, std::size_t j) const {
    out[j] = product.term(0, j, prime);
  }
};

/// Garner's method: an integer is d[0] + q[0] (d[1] + q[1] (...)), and only its last digit has a sign.
/// The primes q are of one bit length.
struct MixedRadix {
  int count;
  std::uint64_t primes[max_primes];
  Multiplier<std::uint64_t> inverses[max_primes][max_primes];  ///< [i][k] is 1 / q[k] modulo q[i], for k < i.

  MODULI_INLINE void find_digits(const ProductRows<std::uint64_t>& product, std::size_t j,
                                 std::int64_t* digits) const {
    MODULI_UNROLL
    for (int i = 0; i < max_primes; ++i) {
      if (i >= count) continue;
      const std::uint64_t q = primes[i];
      std::uint64_t digit = product.term(i, j, q);
      MODULI_UNROLL
      for (int k = 0; k < i; ++k) {
        digit = shoup_product<std::uint64_t>(digit + 2 * q - digits[k], inverses[i][k].value,
                                             inverses[i][k].quotient, q);
      }
      digits[i] = static_cast<std::int64_t>(i == count - 1 && digit > q / 2 ? digit - q : digit);
    }
  }
};

template <class Out>
struct StoreResidue {
  MixedRadix radix;
  Modulus<Out> modulus;
  Out weights[max_primes];  ///< Of each digit, reduced.
  Out* out;

  MODULI_INLINE void operator()(const ProductRows<std::uint64_t>& product, std::size_t j) const {
    std::int64_t digits[max_primes] = {};
    radix.find_digits(product, j, digits);
    Out sum = modulus.reduce(digits[0]);
    MODULI_UNROLL
    for (int i = 1; i < max_primes; ++i) {
      if (i < radix.count) sum = modulus.mul_add(weights[i], digits[i], sum);
    }
    out[j] = sum;
  }
};

/// Writes each term as `words` words of two's complement.
struct StoreExact {
  static constexpr int max_words = 5;
  MixedRadix radix;
  int words;
  std::uint64_t* out;

  MODULI_INLINE void operator()(const ProductRows<std::uint64_t>& product, std::size_t j) const {
    std::int64_t digits[max_primes] = {};
    radix.find_digits(product, j, digits);
    std::uint64_t sum[max_words] = {};
    MODULI_UNROLL
    for (int i = max_primes - 1; i >= 0; --i) {
      if (i >= radix.count) continue;
      i128 carry = digits[i];
      MODULI_UNROLL
      for (std::uint64_t& word : sum) {
        carry += static_cast<i128>(u128{word} * radix.primes[i]);
        word = static_cast<std::uint64_t>(carry);
        carry >>= 64;
      }
    }
    MODULI_UNROLL
    for (int k = 0; k < max_words; ++k) {
      if (k < words) out[j * words + k] = sum[k];
    }
  }
};

}  // namespace moduli::detail
