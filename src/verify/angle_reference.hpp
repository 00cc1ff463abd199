// The angle functions, to within 2^-12 ULP.
#pragma once

#include "verify/ieee_reference.hpp"
#include "verify/tables.hpp"

namespace moduli::verify::reference {

/// A real number that a result must be near, or else the one value that it must have.
template <class T>
struct Target {
  T nearest;
  bool is_fixed;
  Accurate<T> real;

  MODULI_FN static Target fixed(T value) { return {value, true, {}}; }
  MODULI_FN static Target near(Accurate<T> value) { return {static_cast<T>(to_double(value)), false, value}; }

  /// In units of T's last place at the target.
  [[nodiscard]] MODULI_FN double error_of(T result) const {
    if (is_fixed) return distance(result, nearest);
    if (!is_finite(result)) return infinity<double>();
    const int last_place = greater(exponent_of(real) - Format<T>::fraction_bits, Format<T>::least_exponent);
    return fabs(to_double(scaled(Accurate<T>(result) - real, -last_place)));
  }
};

template <class T>
MODULI_FN T rounded_pi(const Tables<T>& tables) {
  return static_cast<T>(to_double(tables.pi));
}

/// The fraction of x / (2 pi) comes from the 192 bits of 1 / (2 pi) that x's exponent selects, so it is
/// within 2^-138. No double's is below 2^-64.
template <class T>
MODULI_FN Target<T> wrap(T x, const Tables<T>& tables) {
  if (!is_finite(x)) return Target<T>::fixed(quiet_nan<T>());
  if (magnitude_bits(x) <= bits_of(rounded_pi(tables))) return Target<T>::fixed(x);
  const Unpacked parts = unpack(x);
  const unsigned skipped = 64 + parts.exponent;
  const auto product = [&](unsigned word) {
    const std::uint64_t* bits = tables.turns_per_radian + skipped / 64 + word;
    return u128{bits[0] << skipped % 64 | bits[1] >> 1 >> (63 - skipped % 64)} * parts.significand;
  };
  const u128 low = product(2);
  const u128 high = (product(0) << 64) + product(1) + (low >> 64);
  // Three pieces that doubles hold. The first is signed, which centres the fraction on zero.
  const auto piece = [](auto bits, double place) {
    return Accurate<T>(static_cast<double>(static_cast<std::int64_t>(bits)) * place);
  };
  constexpr std::uint64_t mask = (std::uint64_t{1} << 48) - 1;
  const Accurate<T> turns = piece(static_cast<i128>(high) >> 80, 0x1p-48) +
                            piece(high >> 32 & mask, 0x1p-96) +
                            piece((high << 16 | static_cast<std::uint64_t>(low) >> 48) & mask, 0x1p-144);
  const Accurate<T> angle = scaled(turns * tables.pi, 1);
  return Target<T>::near(sign_bit(x) != 0 ? -angle : angle);
}

/// For t in [0, 1]. What the table leaves is below 2^-8, so all but the first term of its series add up to
/// less than 2^-17 of it, and doubles will do for them.
template <class T>
MODULI_FN Accurate<T> arctangent(Accurate<T> t, const Tables<T>& tables) {
  constexpr int steps = Tables<T>::arctangent_steps;
  const int k = (static_cast<int>(to_double(t) * 2 * steps) + 1) / 2;
  const Accurate<T> known = static_cast<double>(k) / steps;
  const Accurate<T> rest = (t - known) / (t * known + 1.0);
  const double square = to_double(rest) * to_double(rest);
  const double series = square * (-1.0 / 3 + square * (1.0 / 5 + square * (-1.0 / 7 + square / 9)));
  return tables.arctangents[k] + (rest + rest * series);
}

/// The angle of a vector whose y is not zero.
template <class T>
MODULI_FN Target<T> angle_of(Accurate<T> x, Accurate<T> y, const Tables<T>& tables) {
  const Accurate<T> across = sign_of(x) < 0 ? -x : x;
  const Accurate<T> up = sign_of(y) < 0 ? -y : y;
  const bool steep = sign_of(up - across) > 0;
  Accurate<T> angle = arctangent<T>((steep ? across : up) / (steep ? up : across), tables);
  if (steep) angle = scaled(tables.pi, -1) - angle;
  if (sign_of(x) < 0) angle = tables.pi - angle;
  return Target<T>::near(sign_of(y) < 0 ? -angle : angle);
}

template <class T>
struct Vector {
  T x, y;
};

/// A finite vector in atan2's direction for (x, y).
template <class T>
MODULI_FN Vector<T> direction(T x, T y) {
  if (is_finite(x) && is_finite(y)) return {x, y};
  return {with_sign_of<T>(x, is_finite(x) ? 0 : 1), with_sign_of<T>(y, is_finite(y) ? 0 : 1)};
}

template <class T>
MODULI_FN Target<T> phi(T x, T y, const Tables<T>& tables) {
  if (is_nan(x) || is_nan(y)) return Target<T>::fixed(quiet_nan<T>());
  const Vector<T> v = direction(x, y);
  if (!is_zero(v.y)) return angle_of<T>(v.x, v.y, tables);
  if (sign_bit(v.x) == 0) return Target<T>::fixed(v.y);
  return Target<T>::near(sign_bit(v.y) != 0 ? -tables.pi : tables.pi);
}

/// A fixed zero stands for either zero: nothing gives it a sign.
template <class T>
MODULI_FN Target<T> signed_angle(T x1, T y1, T x2, T y2, const Tables<T>& tables) {
  if (is_nan(x1) || is_nan(y1) || is_nan(x2) || is_nan(y2)) return Target<T>::fixed(quiet_nan<T>());
  const Vector<T> from = direction(x1, y1);
  const Vector<T> to = direction(x2, y2);
  const Accurate<T> dot = Accurate<T>(from.x) * to.x + Accurate<T>(from.y) * to.y;
  const Accurate<T> cross = Accurate<T>(from.x) * to.y - Accurate<T>(from.y) * to.x;
  if (sign_of(cross) != 0) return angle_of<T>(dot, cross, tables);
  if (sign_of(dot) >= 0) return Target<T>::fixed(0);
  return Target<T>::fixed(with_sign_of(is_zero(from.y) ? from.x : from.y, rounded_pi(tables)));
}

/// hypot(eta, phi), but NaN if either is. phi is not infinite.
template <class T>
MODULI_FN Target<T> length(T eta, T phi) {
  if (is_nan(eta) || is_nan(phi)) return Target<T>::fixed(quiet_nan<T>());
  if (!is_finite(eta)) return Target<T>::fixed(infinity<T>());
  if (is_zero(eta) && is_zero(phi)) return Target<T>::fixed(0);
  return Target<T>::near(square_root(Accurate<T>(eta) * eta + Accurate<T>(phi) * phi));
}

}  // namespace moduli::verify::reference
