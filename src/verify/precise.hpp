// Accurate numbers with far more precision and range than the type under test.
#pragma once

#include <cmath>

#include "verify/bits.hpp"

namespace moduli::verify {

/// For n from -1022 to 1023.
MODULI_INLINE double power_of_two(int n) {
  return from_bits<double>(static_cast<std::uint64_t>(n + 1023) << 52);
}

/// (high + low) 2^exponent, with |high| in [1, 2) unless it is zero. A result is within 2^-100 of its own
/// size, even if a sum cancels, and the product of two doubles is exact.
class Precise {
 public:
  Precise() = default;
  /// x is finite.
  MODULI_FN Precise(double x)
      : Precise(exponent_of(x) < 0 ? Precise(x * 0x1p64, 0, -64) : Precise(x * 0x1p-64, 0, 64)) {}

  MODULI_FN friend Precise operator-(Precise x) {
    x.high_ = -x.high_;
    x.low_ = -x.low_;
    return x;
  }

  MODULI_FN friend Precise operator+(Precise x, Precise y) {
    const Precise large = x.exponent_ < y.exponent_ ? y : x;
    const Precise small = x.exponent_ < y.exponent_ ? x : y;
    if (large.exponent_ - small.exponent_ > 200) return large;
    const double scale = power_of_two(small.exponent_ - large.exponent_);
    const Sum highs = exact_sum(large.high_, small.high_ * scale);
    const Sum lows = exact_sum(large.low_, small.low_ * scale);
    const Sum leading = exact_sum(highs.rounded, highs.error + lows.rounded);
    return {leading.rounded, leading.error + lows.error, large.exponent_};
  }

  MODULI_FN friend Precise operator-(Precise x, Precise y) { return x + -y; }

  MODULI_FN friend Precise operator*(Precise x, Precise y) {
    const double high = x.high_ * y.high_;
    return {high, fma(x.high_, y.high_, -high) + (x.high_ * y.low_ + x.low_ * y.high_),
            x.exponent_ + y.exponent_};
  }

  MODULI_FN friend Precise operator/(Precise x, Precise y) {
    const double high = x.high_ / y.high_;
    return {high, (fma(-high, y.high_, x.high_) + (x.low_ - high * y.low_)) / y.high_,
            x.exponent_ - y.exponent_};
  }

  /// x is positive. One step of Newton's method doubles the precision.
  MODULI_FN friend Precise square_root(Precise x) {
    const Precise root(sqrt(x.exponent_ % 2 == 0 ? x.high_ : 2 * x.high_), 0, x.exponent_ >> 1);
    return scaled(root + x / root, -1);
  }

  MODULI_FN friend Precise scaled(Precise x, int exponent) {
    x.exponent_ += exponent;
    return x;
  }

  MODULI_FN friend int exponent_of(Precise x) { return x.exponent_; }
  MODULI_FN friend int sign_of(Precise x) { return x.high_ < 0 ? -1 : x.high_ > 0 ? 1 : 0; }

  MODULI_FN friend double to_double(Precise x) {
    const int exponent = lesser(greater(x.exponent_, -2000), 2000);
    return x.high_ * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
  }

 private:
  struct Sum {
    double rounded, error;
  };

  MODULI_FN static Sum exact_sum(double x, double y) {
    const double rounded = x + y;
    const double from_y = rounded - x;
    return {rounded, (x - (rounded - from_y)) + (y - from_y)};
  }

  MODULI_FN Precise(double high, double low, int exponent) {
    const Sum sum = exact_sum(high, low);
    if (sum.rounded == 0) return;
    const int shift = verify::exponent_of(sum.rounded);
    high_ = sum.rounded * power_of_two(-shift);
    low_ = sum.error * power_of_two(-shift);
    exponent_ = exponent + shift;
  }

  double high_ = 0;
  double low_ = 0;
  int exponent_ = -100'000;  // So zero is the smaller term of any sum.
};

// A double is to a float what Precise is to a double.
MODULI_INLINE double square_root(double x) { return sqrt(x); }
MODULI_INLINE double scaled(double x, int exponent) { return x * power_of_two(exponent); }
MODULI_INLINE int sign_of(double x) { return x < 0 ? -1 : x > 0 ? 1 : 0; }
MODULI_INLINE double to_double(double x) { return x; }

template <class T>
using Accurate = std::conditional_t<std::is_same_v<T, float>, double, Precise>;

}  // namespace moduli::verify
