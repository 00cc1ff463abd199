// Arithmetic on plain integers modulo any m that fits a word.
#pragma once

#include "moduli/core/residue.hpp"

namespace moduli {

/// A factor that Modulus::multiplier has prepared for many products. Use it with that modulus only.
template <Word T>
struct Multiplier {
  T value;     ///< Below m.
  T quotient;  ///< floor(value 2^width / m)
};

/// A modulus from 1 to 2^width. Arguments are integers of any type, size and sign; results are in [0, m).
/// Plain products use Barrett's reduction, residues and powers Montgomery's, and a multiplier Shoup's.
template <Word T>
class Modulus {
 public:
  /// 0, a negative number or one above 2^width is a std::invalid_argument.
  template <Integer I>
  MODULI_FN constexpr explicit Modulus(I number) : Modulus(detail::checked_modulus<T>(number), Checked{}) {}

  /// 2^k, for k from 0 to T's width.
  template <Integer I>
  MODULI_FN static constexpr Modulus power_of_two(I k) {
    constexpr unsigned bits = detail::width<T>;
    if (detail::is_negative(k) || detail::magnitude(k) > bits) {
      detail::fail<std::invalid_argument>("2^k does not fit the word: use k from 0 to the word's width");
    }
    return {detail::magnitude(k) == bits ? 0 : T{1} << static_cast<int>(k), Checked{}};
  }

  /// m, where 0 stands for 2^width.
  [[nodiscard]] MODULI_INLINE constexpr T value() const { return ring_.m; }
  /// m - 1, which always fits.
  [[nodiscard]] MODULI_INLINE constexpr T max() const { return value() - 1; }

  template <Integer I>
  [[nodiscard]] MODULI_INLINE constexpr T reduce(I x) const {
    const T rest = reduce_magnitude(detail::magnitude(x));
    return detail::is_negative(x) ? detail::sub_reduced<T>(0, rest, value()) : rest;
  }

  template <Integer A, Integer B>
  [[nodiscard]] MODULI_INLINE constexpr T add(A a, B b) const {
    return detail::add_reduced(reduced(a), reduced(b), value());
  }
  template <Integer A, Integer B>
  [[nodiscard]] MODULI_INLINE constexpr T sub(A a, B b) const {
    return detail::sub_reduced(reduced(a), reduced(b), value());
  }
  template <Integer A>
  [[nodiscard]] MODULI_INLINE constexpr T neg(A a) const {
    return sub(0U, a);
  }
  template <Integer A, Integer B>
  [[nodiscard]] MODULI_INLINE constexpr T mul(A a, B b) const {
    if constexpr (detail::width<T> == 32) {
      return mul_add(a, b, 0U);
    } else {
      return barrett_.mul(reduced(b), as_word(a));
    }
  }
  /// a s + c
  template <Integer A, Integer S, Integer C>
  [[nodiscard]] MODULI_INLINE constexpr T mul_add(A a, S s, C c) const {
    if constexpr (detail::width<T> == 32) {
      return reduce(Long{as_word(a)} * as_word(s) + as_word(c));
    } else {
      return detail::add_reduced(mul(a, s), reduced(c), value());
    }
  }

  /// Prepares b, so that mul(a, multiplier) is quicker than mul(a, b).
  template <Integer B>
  [[nodiscard]] MODULI_INLINE constexpr Multiplier<T> multiplier(B b) const {
    const T factor = reduced(b);
    return {factor, barrett_.divide_high(factor).quotient};
  }
  template <Integer A>
  [[nodiscard]] MODULI_INLINE constexpr T mul(A a, Multiplier<T> b) const {
    return detail::shoup_product(as_word(a), b.value, b.quotient, value());
  }

  /// 0^0 is 1. A negative exponent needs an inverse, or it is a std::domain_error.
  template <Integer A, Integer E>
  [[nodiscard]] MODULI_FN constexpr T pow(A a, E exponent) const {
    return residue(a).pow(exponent).value();
  }

  /// Empty if a shares a factor with m.
  template <Integer A>
  [[nodiscard]] MODULI_FN constexpr Optional<T> inverse(A a) const {
    return detail::invert(reduced(a), value());
  }

  /// A value with operators: the quickest form for a chain of products. It may outlive this object.
  template <Integer I>
  [[nodiscard]] MODULI_INLINE constexpr Residue<T> residue(I x) const {
    const T word = as_word(x);
    return {ring_, ring_.field.mul(word, r_squared_), word};
  }

  MODULI_FN friend constexpr bool operator==(const Modulus& a, const Modulus& b) {
    return a.value() == b.value();
  }

 private:
  struct Checked {};
  // A product of two 32-bit words is reduced as a single long one.
  using Long = detail::WordFor<T, std::uint64_t>;

  MODULI_FN constexpr Modulus(T word, Checked /*tag*/)
      : reciprocal_(word == 0 ? 0 : ~Long{0} / word), barrett_(word), ring_(detail::ring_of(word)) {
    if (ring_.field.odd == 1) return;
    // R^2 modulo the odd part is (2^k R^2 mod m) / 2^k.
    const int k = detail::trailing_zeros(value());
    r_squared_ = barrett_.divide_high(barrett_.divide_high(T{1} << k).remainder).remainder >> k;
  }

  template <Word U>
  [[nodiscard]] MODULI_INLINE constexpr T reduce_magnitude(U x) const {
    if constexpr (sizeof(U) <= sizeof(Long)) {
      return static_cast<T>(detail::reduce_word<Long>(x, value(), reciprocal_));
    } else {
      const Long r = 0 - Long{value()};  // Congruent to 2^64.
      return mul_add(static_cast<Long>(x >> 64), r, static_cast<Long>(x));
    }
  }

  /// As reduce, but free for an argument that is already reduced.
  template <Integer I>
  [[nodiscard]] MODULI_INLINE constexpr T reduced(I x) const {
    if (detail::is_negative(x) || detail::magnitude(x) > max()) [[unlikely]] {
      return reduce(x);
    }
    return static_cast<T>(detail::magnitude(x));
  }

  /// Some word congruent to x.
  template <Integer I>
  [[nodiscard]] MODULI_INLINE constexpr T as_word(I x) const {
    if constexpr (sizeof(I) > sizeof(T)) {
      return reduced(x);
    } else {
      return detail::is_negative(x) ? reduce(x) : detail::magnitude(x);
    }
  }

  Long reciprocal_;
  detail::Barrett<T> barrett_;
  detail::RuntimeRing<T> ring_;
  T r_squared_ = 0;
};

template <Integer I>
Modulus(I) -> Modulus<detail::WordFor<I>>;

/// a b mod m with no set-up, in the word of the widest argument. For many products, make a Modulus.
template <Integer A, Integer B, Integer M>
MODULI_INLINE constexpr detail::WordFor<A, B, M> mulmod(A a, B b, M m) {
  using T = detail::WordFor<A, B, M>;
  const T divisor = detail::checked_modulus<T>(m);
  auto product = detail::mul_wide<T>(detail::magnitude(a), detail::magnitude(b));
  if (product.high >= divisor) product.high %= divisor;
  const T rest = detail::divide(product, divisor).remainder;
  return detail::is_negative(a) == detail::is_negative(b) ? rest : detail::sub_reduced<T>(0, rest, divisor);
}

}  // namespace moduli
