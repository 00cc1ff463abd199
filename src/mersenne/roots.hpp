// The roots of unity among one prime's complex numbers, or the true ones.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <complex>
#include <numbers>
#include <vector>

#include "mersenne/tables.hpp"
#include "moduli/core.hpp"

namespace moduli::detail::weighted {

template <class System, class AnyRoots>
void fill_radix_roots(const AnyRoots& roots, std::uint32_t points, PrimeConstants<System>& constants) {
  constants.sqrt_half = roots.twiddle(points / 8).re;
  for (int radix = 3; radix <= System::largest_radix; radix += 2) {
    for (int j = 1; points % radix == 0 && 2 * j < radix; ++j) {
      constants.odd_roots[odd_roots_start(radix) + j - 1] = roots.twiddle(points / radix * j);
    }
  }
}

/// Points are held times the radix.
template <class System>
class Roots {
  using Field = typename System::ScalarField;
  using Scalar = typename System::Scalar;

 public:
  // Fills in the constants, but for Garner's.
  Roots(std::uint64_t prime, std::uint32_t points, PrimeConstants<System>& constants)
      : m_(prime), prime_(prime), field_(with_prime(constants, prime)) {
    constants.one = prepare(1);
    const Point<Field> root = root_of_unity(points);
    const int low_bits = std::bit_width(points) / 2;
    low_ = powers(root, 1U << low_bits);
    high_ = powers(times(low_.back(), root), (points >> low_bits) + 1);
    fill_radix_roots(*this, points, constants);
  }

  [[nodiscard]] typename Field::Factor prepare(std::uint64_t value) const {
    return field_.factor(word(value));
  }
  [[nodiscard]] Point<Field> point(std::uint32_t exponent) const {
    return times(low_[exponent & (low_.size() - 1)], high_[exponent >> std::countr_zero(low_.size())]);
  }
  [[nodiscard]] Twiddle<Field> twiddle(std::uint32_t exponent) const {
    return factor(field_, point(exponent));
  }

 private:
  static PrimeConstants<System>& with_prime(PrimeConstants<System>& constants, std::uint64_t prime) {
    constants.prime = static_cast<Scalar>(prime);
    constants.inverse = static_cast<Scalar>(*Modulus<std::uint64_t>::power_of_two(64).inverse(prime));
    return constants;
  }

  [[nodiscard]] Scalar word(std::uint64_t value) const { return static_cast<Scalar>(m_.mul(value, radix_)); }
  [[nodiscard]] Point<Field> times(const Point<Field>& a, const Point<Field>& b) const {
    return mul(field_, lift(field_, a), factor(field_, b));
  }
  [[nodiscard]] Point<Field> power(Point<Field> base, std::uint64_t exponent) const {
    Point<Field> result{word(1), 0};
    for (; exponent != 0; exponent /= 2, base = times(base, base)) {
      if (exponent % 2 != 0) result = times(result, base);
    }
    return result;
  }
  [[nodiscard]] std::vector<Point<Field>> powers(const Point<Field>& base, std::uint32_t count) const {
    std::vector<Point<Field>> list{{word(1), 0}};
    while (list.size() < count) list.push_back(times(list.back(), base));
    return list;
  }
  [[nodiscard]] bool equal(Scalar x, std::uint64_t value) const {
    return field_.factor(x).part[0] == prepare(value).part[0];
  }

  // Of order n, with i as its (n / 4)-th power. Any z^(q - 1) has norm 1, so its real part tells if it is 1.
  [[nodiscard]] Point<Field> root_of_unity(std::uint32_t n) const {
    for (std::uint64_t a = 2;; ++a) {
      const Point<Field> root = power(power({word(a), word(1)}, prime_ - 1), (prime_ + 1) / n);
      const auto falls_short = [&](std::uint32_t r) { return n % r == 0 && equal(power(root, n / r).re, 1); };
      if (std::ranges::any_of(std::array{2U, 3U, 5U, 7U}, falls_short)) continue;
      return equal(power(root, n / 4).im, 1) ? root : power(root, n - 1);
    }
  }

  Modulus<std::uint64_t> m_;
  std::uint64_t prime_;
  std::uint64_t radix_ = m_.reduce(System::radix);
  Field field_;
  std::vector<Point<Field>> low_, high_;
};

/// Each is a product of two in extended precision, and so is rounded only once.
template <>
class Roots<Doubles> {
 public:
  Roots(std::uint32_t points, PrimeConstants<Doubles>& constants) : low_bits_(std::bit_width(points) / 2) {
    const auto root = [points](std::uint32_t exponent) {
      return std::polar(1.0L, 2 * std::numbers::pi_v<long double> * exponent / points);
    };
    for (std::uint32_t i = 0; i < 1U << low_bits_; ++i) low_.push_back(root(i));
    for (std::uint32_t i = 0; i <= points >> low_bits_; ++i) high_.push_back(root(i << low_bits_));
    fill_radix_roots(*this, points, constants);
  }

  [[nodiscard]] Complex<double> point(std::uint32_t exponent) const {
    const std::complex<long double>& a = low_[exponent & (low_.size() - 1)];
    const std::complex<long double>& b = high_[exponent >> low_bits_];
    return {static_cast<double>(a.real() * b.real() - a.imag() * b.imag()),
            static_cast<double>(a.real() * b.imag() + a.imag() * b.real())};
  }
  [[nodiscard]] Complex<Prepared<double, 1>> twiddle(std::uint32_t exponent) const {
    const Complex<double> z = point(exponent);
    return {{{z.re}}, {{z.im}}};
  }

 private:
  int low_bits_;
  std::vector<std::complex<long double>> low_, high_;
};

}  // namespace moduli::detail::weighted
