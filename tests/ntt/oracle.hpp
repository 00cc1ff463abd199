// Transforms and products by GMP and the compiler's own division, sharing no code with the library.
#pragma once

#include <gmock/gmock.h>
#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "moduli/ntt.hpp"

namespace moduli::test::oracle {

inline mpz_class big(u128 value) {
  mpz_class result;
  mpz_import(result.get_mpz_t(), 1, -1, sizeof value, 0, 0, &value);
  return result;
}

/// The value modulo m, which is at most 2^128.
inline u128 residue(const mpz_class& value, const mpz_class& m) {
  mpz_class reduced;
  mpz_mod(reduced.get_mpz_t(), value.get_mpz_t(), m.get_mpz_t());
  u128 result = 0;
  mpz_export(&result, nullptr, -1, sizeof result, 0, 0, reduced.get_mpz_t());
  return result;
}

inline u128 number(const char* decimal) { return residue(mpz_class(decimal), mpz_class(1) << 128); }

/// Arithmetic on reduced values.
struct Field {
  u128 p;

  [[nodiscard]] u128 add(u128 a, u128 b) const { return a >= p - b ? a - (p - b) : a + b; }
  [[nodiscard]] u128 sub(u128 a, u128 b) const { return a >= b ? a - b : a + (p - b); }
  [[nodiscard]] u128 mul(u128 a, u128 b) const {
    if (p >> 64 == 0) return a * b % p;
    using Limbs = std::array<mp_limb_t, 2>;
    std::array<mp_limb_t, 4> product{};
    std::array<mp_limb_t, 3> quotient{};
    Limbs remainder{};
    mpn_mul_n(product.data(), std::bit_cast<Limbs>(a).data(), std::bit_cast<Limbs>(b).data(), 2);
    mpn_tdiv_qr(quotient.data(), remainder.data(), 0, product.data(), 4, std::bit_cast<Limbs>(p).data(), 2);
    return std::bit_cast<u128>(remainder);
  }
  [[nodiscard]] u128 pow(u128 base, u128 exponent) const {
    u128 result = 1;
    for (; exponent != 0; exponent /= 2, base = mul(base, base)) {
      if (exponent % 2 != 0) result = mul(result, base);
    }
    return result;
  }
  /// Of exactly this order, a power of two that divides p - 1.
  [[nodiscard]] u128 root(std::size_t order) const {
    for (u128 base = 2; order > 1; ++base) {
      const u128 candidate = pow(base, (p - 1) / order);
      if (pow(candidate, order / 2) == p - 1) return candidate;
    }
    return 1;
  }
  template <class T>
  [[nodiscard]] u128 evaluate(std::span<const T> polynomial, u128 x) const {
    u128 sum = 0;
    for (std::size_t j = polynomial.size(); j-- > 0;) sum = add(mul(sum, x), polynomial[j] % p);
    return sum;
  }
};

/// The prime that is 1 modulo `order` and nearest to a power of two: below 2^bits, or above 2^-bits.
inline u128 prime_beside(int bits, std::size_t order) {
  mpz_class candidate = (mpz_class(1) << std::abs(bits)) + 1;
  const mpz_class step = bits > 0 ? -mpz_class(order) : mpz_class(order);
  do {
    candidate += step;
  } while (mpz_probab_prime_p(candidate.get_mpz_t(), 10) == 0);
  return residue(candidate, mpz_class(1) << 128);
}

/// Where a transform in this order keeps its value number k.
inline std::size_t position(std::size_t k, std::size_t n, Order order) {
  if (order == Order::natural) return k;
  std::size_t reversed = 0;
  for (; n > 1; n /= 2, k /= 2) reversed = 2 * reversed + k % 2;
  return reversed;
}

/// The polynomial's values at s * w^k: by the definition, once it has been halved to a short one.
inline std::vector<u128> evaluations(const Field& field, const std::vector<u128>& a, u128 w, u128 s) {
  const std::size_t n = a.size();
  std::vector<u128> out(n);
  if (n <= 4) {
    for (std::size_t k = 0; k < n; ++k, s = field.mul(s, w)) out[k] = field.evaluate<u128>(a, s);
    return out;
  }
  std::array<std::vector<u128>, 2> halves{std::vector<u128>(n / 2), std::vector<u128>(n / 2)};
  for (std::size_t j = 0; j < n; ++j) halves[j % 2][j / 2] = a[j];
  for (auto& half : halves) half = evaluations(field, half, field.mul(w, w), field.mul(s, s));
  for (std::size_t k = 0; k < n / 2; ++k, s = field.mul(s, w)) {
    const u128 odd = field.mul(halves[1][k], s);
    out[k] = field.add(halves[0][k], odd);
    out[k + n / 2] = field.sub(halves[0][k], odd);
  }
  return out;
}

/// The linear product over the integers, from one product of two long numbers.
template <class T>
std::vector<mpz_class> product(std::span<const T> a, std::span<const T> b) {
  static constexpr std::size_t slot = sizeof(T) == 4 ? 4 : 2 * sizeof(T) / sizeof(std::uint64_t) + 1;
  using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const auto pack = [](std::span<const T> values) {
    std::vector<Word> words(values.size() * slot);
    for (std::size_t j = 0; j < values.size(); ++j) {
      std::ranges::copy(std::bit_cast<std::array<Word, sizeof(T) / sizeof(Word)>>(values[j]),
                        &words[j * slot]);
    }
    mpz_class packed;
    mpz_import(packed.get_mpz_t(), words.size(), -1, sizeof(Word), 0, 0, words.data());
    return packed;
  };
  const mpz_class packed = pack(a) * pack(b);
  std::vector<mpz_class> out(a.size() + b.size() - 1);
  std::vector<Word> words(out.size() * slot);
  mpz_export(words.data(), nullptr, -1, sizeof(Word), 0, 0, packed.get_mpz_t());
  for (std::size_t j = 0; j < out.size(); ++j) {
    mpz_import(out[j].get_mpz_t(), slot, -1, sizeof(Word), 0, 0, &words[j * slot]);
  }
  return out;
}

/// The polynomial, of fewer than 2n terms, modulo x^n - c.
inline std::vector<mpz_class> wrapped(std::vector<mpz_class> terms, std::size_t n, const mpz_class& c) {
  for (std::size_t j = n; j < terms.size(); ++j) terms[j - n] += c * terms[j];
  terms.resize(n);
  return terms;
}

template <class T>
std::vector<T> residues(const std::vector<mpz_class>& values, const mpz_class& m) {
  std::vector<T> out;
  out.reserve(values.size());
  for (const mpz_class& value : values) out.push_back(static_cast<T>(residue(value, m)));
  return out;
}

template <class T>
std::vector<T> random_words(std::mt19937_64& random, std::size_t size) {
  std::vector<T> values(size);
  for (T& value : values) value = static_cast<T>(sizeof(T) > 8 ? u128{random()} << 64 | random() : random());
  return values;
}

/// Names the first difference only, since the arrays are long.
template <class T>
testing::AssertionResult same(std::span<const T> actual, const std::vector<T>& expected) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " values, not " << expected.size();
  }
  const auto [got, wanted] = std::ranges::mismatch(actual, expected);
  if (got == actual.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "value " << got - actual.begin() << " is " << big(*got).get_str()
                                     << ", not " << big(*wanted).get_str();
}

/// The message with which the call refuses its arguments.
template <class Call>
std::string refusal(const Call& call) {
  try {
    call();
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace moduli::test::oracle
