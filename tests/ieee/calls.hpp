// Operands for the floating functions, and their array forms on a test's device.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <sstream>

#include "moduli/moduli.hpp"
#include "support/backends.hpp"
#include "support/seed.hpp"

/// A call of every overload of that name.
#define MODULI_OVERLOADS(name) [](auto&&... arguments) { return name(arguments...); }

namespace moduli::test {

template <class T>
using BitsOf = typename detail::Format<T>::Bits;

template <class T>
inline constexpr T pi = std::numbers::pi_v<T>;

/// The sign of zero counts, and that of NaN does not.
template <class T>
bool same(T a, T b) {
  return a == b ? std::signbit(a) == std::signbit(b) : a != a && b != b;
}

template <class T, std::size_t N>
std::string hexadecimal(const std::array<T, N>& values) {
  std::ostringstream text;
  for (const T value : values) text << std::hexfloat << value << ' ';
  return text.str();
}

template <class T>
std::vector<T> special_values() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values;
  for (const T value : {T{0}, Limits::min(), T{0.5}, T{1}, T{1.5}, T{2.5}, pi<T>, 2 * pi<T>, 3 * pi<T>,
                        T{9.375}, 1 / Limits::epsilon(), T{0x1p31}, T{0x1p63}, Limits::max()}) {
    for (const T near : {value, std::nextafter(value, T{0}), std::nextafter(value, Limits::infinity())}) {
      values.insert(values.end(), {near, -near});
    }
  }
  values.push_back(Limits::quiet_NaN());
  return values;
}

/// Runs of one kind of operands, so that vectors take each path alone, and then the kinds mixed.
template <class T, std::size_t N>
class Cases {
 public:
  using Case = std::array<T, N>;

  static std::vector<Case> draw(std::mt19937_64& random) {
    Cases cases(random);
    const std::size_t run = long_run() ? 100'001 : 2001;
    std::vector<Case> all;
    for (std::size_t i = 0; i < (kinds + 1) * run; ++i)
      all.push_back(cases.of_kind(i < kinds * run ? i / run : random() % kinds));
    for (const T first : cases.special_) {
      for (const T last : cases.special_) {
        Case operands = cases.of_kind(0);
        operands.front() = first, operands.back() = last;
        all.push_back(operands);
      }
    }
    return all;
  }

 private:
  static constexpr std::size_t kinds = 8;
  static constexpr int digits = std::numeric_limits<T>::digits;

  explicit Cases(std::mt19937_64& random) : random_(random) {}

  T of_bits(std::uint64_t bits) { return std::bit_cast<T>(static_cast<BitsOf<T>>(bits)); }
  T within(double bound) { return static_cast<T>(std::uniform_real_distribution(-bound, bound)(random_)); }
  T whole() { return std::round(std::ldexp(within(1), static_cast<int>(random_() % digits))); }
  T nudged(T x) { return of_bits(std::bit_cast<BitsOf<T>>(x) + random_() % 3 - 1); }

  T value(std::size_t kind) {
    switch (kind) {
      case 0:
        return special_[random_() % special_.size()];
      case 1:
        return of_bits(random_());
      case 2:  // Significands near a power of two, where the bounds are tightest.
        return of_bits((random_() << (digits - 1)) + random_() % 64 - 32);
      case 3:
        return of_bits(static_cast<BitsOf<T>>(random_()) >> (random_() % (8 * sizeof(T))));
      case 4:
        return within(3.2);
      case 5:
        return nudged(static_cast<T>(whole() * std::numbers::pi_v<long double>));
      default:
        return nudged(whole() / 2);
    }
  }

  Case of_kind(std::size_t kind) {
    Case operands;
    for (T& x : operands) x = value(kind < kinds - 1 ? kind : 1 + random_() % 4);
    if (kind < kinds - 1) return operands;
    // A quotient that is nearly a tie; vectors that are nearly in line, or at right angles.
    if constexpr (N == 2) operands[0] = nudged(operands[1] * whole() / 2);
    if constexpr (N == 4) {
      const T scale = random_() % 2 == 0 ? whole() : value(1);
      operands[2] = nudged(operands[0] * scale), operands[3] = nudged(operands[1] * scale);
      if (random_() % 4 == 0) operands[2] = -std::exchange(operands[3], operands[2]);
    }
    return operands;
  }

  std::mt19937_64& random_;
  std::vector<T> special_ = special_values<T>();
};

/// The array form's results, on the device.
template <class... Result, class T, std::size_t N, class Function>
auto on_arrays(const Function& function, const std::vector<std::array<T, N>>& cases, Device device) {
  std::array<std::vector<T>, N> columns;
  for (const auto& operands : cases) {
    for (std::size_t i = 0; i < N; ++i) columns[i].push_back(operands[i]);
  }
  std::tuple results{std::vector<Result>(cases.size(), 77)...};
  std::apply(
      [&](auto&... out) { std::apply([&](const auto&... x) { function(x..., out..., device); }, columns); },
      results);
  return results;
}

}  // namespace moduli::test
