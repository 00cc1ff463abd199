// The floating functions against MPFR. The array form must have the scalar form's bits.
#include <mpfr.h>

#include "ieee/calls.hpp"

namespace moduli::test {
namespace {

/// With bits enough for any sum or product of two doubles to be exact.
class Exact {
 public:
  static constexpr int all_bits = 4400;
  Exact(double x = 0, int bits = all_bits) {
    mpfr_init2(value_, bits);
    mpfr_set_d(value_, x, MPFR_RNDN);
  }
  Exact(const Exact&) = delete;
  ~Exact() { mpfr_clear(value_); }
  operator mpfr_ptr() { return value_; }
  mpfr_ptr operator->() { return value_; }

  template <class T>
  T rounded() {
    return sizeof(T) == 4 ? mpfr_get_flt(value_, MPFR_RNDN) : mpfr_get_d(value_, MPFR_RNDN);
  }

  /// In units of this number's last place as a T.
  template <class T>
  double distance(T x) {
    if (std::isnan(x) || !std::isfinite(rounded<T>()) || mpfr_zero_p(value_))
      return same(x, rounded<T>()) ? 0 : INFINITY;
    const long last = std::max<long>(mpfr_get_exp(value_), std::numeric_limits<T>::min_exponent) -
                      std::numeric_limits<T>::digits;
    Exact error(x);
    mpfr_sub(error, error, value_, MPFR_RNDN);
    mpfr_mul_2si(error, error, -last, MPFR_RNDN);
    return std::abs(error.rounded<double>());
  }

 private:
  mpfr_t value_;
};

/// The result of an MPFR function, rounded once.
template <class T, class Function, class... Operands>
T exactly(const Function& function, T x, Operands... others) {
  Exact result;
  function(result, Exact(x), Exact(others)..., MPFR_RNDN);
  return result.rounded<T>();
}

template <class T>
T exact_floor_mod(T x, T y) {
  const T rest = exactly(mpfr_fmod, x, y);
  return rest == 0 ? std::copysign(T{0}, y) : (rest < 0) != (y < 0) ? exactly(mpfr_add, rest, y) : rest;
}

std::int64_t saturated(double whole) { return mpfr_get_si(Exact(whole), MPFR_RNDN); }

template <class T>
double wrap_error(T x, T found) {
  if (std::abs(x) <= pi<T>) return same(x, found) ? 0 : INFINITY;
  Exact turn(0, 1300);
  mpfr_const_pi(turn, MPFR_RNDN);
  mpfr_mul_2si(turn, turn, 1, MPFR_RNDN);
  Exact angle(0, 100);
  mpfr_remainder(angle, Exact(x, 53), turn, MPFR_RNDN);
  return angle.distance(found);
}

template <class T>
double signed_angle_error(T x1, T y1, T x2, T y2, T found) {
  if (std::isnan(x1) || std::isnan(y1) || std::isnan(x2) || std::isnan(y2))
    return std::isnan(found) ? 0 : INFINITY;
  for (auto [x, y] : {std::tie(x1, y1), std::tie(x2, y2)}) {
    if (!std::isinf(x) && !std::isinf(y)) continue;
    x = std::copysign(T(std::isinf(x)), x), y = std::copysign(T(std::isinf(y)), y);
  }
  Exact cross(0, 100), dot(0, 100), angle(0, 100);
  mpfr_fmms(cross, Exact(x1), Exact(y2), Exact(y1), Exact(x2), MPFR_RNDN);
  mpfr_fmma(dot, Exact(x1), Exact(x2), Exact(y1), Exact(y2), MPFR_RNDN);
  if (mpfr_zero_p(cross)) {
    const T opposite = y1 > 0 || (y1 == 0 && x1 > 0) ? pi<T> : -pi<T>;
    return same(found, mpfr_sgn(dot) < 0 ? opposite : T{0}) ? 0 : INFINITY;
  }
  mpfr_atan2(angle, cross, dot, MPFR_RNDN);
  return angle.distance(found);
}

class Floating : public BackendTest {
 protected:
  /// is_right(operands..., result)
  template <std::size_t N, class Result = void>
  void check(const char* name, const auto& function, const auto& is_right) {
    check_type<float, N, Result>(name, function, is_right);
    check_type<double, N, Result>(name, function, is_right);
  }

  template <std::size_t N, class Result = void>
  void check_exact(const char* name, const auto& function, const auto& expected) {
    check<N, Result>(name, function, [&](const auto& operands, auto found) {
      return same(found, std::apply(expected, operands));
    });
  }

  /// error(operands..., result) is in ULP.
  template <std::size_t N>
  void check_angle(const char* name, const auto& function, double tolerance, const auto& error) {
    check<N>(name, function, [&]<class T>(const std::array<T, N>& operands, T found) {
      return !(std::abs(found) > pi<T>)&&std::apply(error, std::tuple_cat(operands, std::tuple(found))) <=
             tolerance;
    });
  }

  SeededRandom random_;

 private:
  template <class T, std::size_t N, class Result>
  void check_type(const char* name, const auto& function, const auto& is_right) {
    const auto cases = Cases<T, N>::draw(random_);
    const auto [found] =
        on_arrays<std::conditional_t<std::is_void_v<Result>, T, Result>>(function, cases, device());
    for (std::size_t i = 0; i < cases.size(); ++i) {
      // The oracle is slow, and the scalar form is the same on every back end.
      const bool right = same<std::decay_t<decltype(found[i])>>(found[i], std::apply(function, cases[i])) &&
                         (GetParam().name != "scalar" || is_right(cases[i], found[i]));
      ASSERT_TRUE(right) << name << " of " << hexadecimal(cases[i]) << "gave "
                         << hexadecimal(std::array{found[i]});
    }
  }
};

#define MODULI_NAMED(name) #name, MODULI_OVERLOADS(name)

TEST_P(Floating, Remainders) {
  check_exact<2>(MODULI_NAMED(ieee::fmod), [](auto x, auto y) { return exactly(mpfr_fmod, x, y); });
  check_exact<2>(MODULI_NAMED(ieee::remainder), [](auto x, auto y) { return exactly(mpfr_remainder, x, y); });
  check_exact<2>(MODULI_NAMED(ieee::floor_mod), MODULI_OVERLOADS(exact_floor_mod));
  check_exact<2>(MODULI_NAMED(ieee::fdim), [](auto x, auto y) { return exactly(mpfr_dim, x, y); });
}

TEST_P(Floating, Roundings) {
  const auto away = [](auto x) { return exactly(mpfr_rint_round, x); };
  const auto even = [](auto x) { return exactly(mpfr_rint_roundeven, x); };
  check_exact<1>(MODULI_NAMED(ieee::trunc), [](auto x) { return exactly(mpfr_rint_trunc, x); });
  check_exact<1>(MODULI_NAMED(ieee::floor), [](auto x) { return exactly(mpfr_rint_floor, x); });
  check_exact<1>(MODULI_NAMED(ieee::ceil), [](auto x) { return exactly(mpfr_rint_ceil, x); });
  check_exact<1>(MODULI_NAMED(ieee::round), away);
  check_exact<1>(MODULI_NAMED(ieee::rint), even);
  check_exact<1>(MODULI_NAMED(ieee::nearbyint), even);
  check_exact<1, long>(MODULI_NAMED(ieee::lround), [&](auto x) { return saturated(away(x)); });
  check_exact<1, long>(MODULI_NAMED(ieee::llround), [&](auto x) { return saturated(away(x)); });
  check_exact<1, long>(MODULI_NAMED(ieee::lrint), [&](auto x) { return saturated(even(x)); });
  check_exact<1, long>(MODULI_NAMED(ieee::llrint), [&](auto x) { return saturated(even(x)); });
}

template <class T>
void check_pairs_of_results(std::mt19937_64& random, Device device) {
  const auto pairs = Cases<T, 2>::draw(random);
  const auto [remainders, quotients] = on_arrays<T, int>(MODULI_OVERLOADS(ieee::remquo), pairs, device);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto [x, y] = pairs[i];
    Exact rest(0, 53);
    long quotient = 0;
    mpfr_remquo(rest, &quotient, Exact(x, 53), Exact(y, 53), MPFR_RNDN);
    int own = 77;
    ASSERT_TRUE(same(ieee::remquo(x, y, &own), rest.rounded<T>()) && same(remainders[i], rest.rounded<T>()) &&
                own == (mpfr_nan_p(rest) ? 0 : quotient % 8) && quotients[i] == own)
        << "remquo of " << hexadecimal(pairs[i]);
  }
  const auto singles = Cases<T, 1>::draw(random);
  const auto [fractions, wholes] = on_arrays<T, T>(MODULI_OVERLOADS(ieee::modf), singles, device);
  for (std::size_t i = 0; i < singles.size(); ++i) {
    Exact whole(0, 53), fraction(0, 53);
    mpfr_modf(whole, fraction, Exact(singles[i][0], 53), MPFR_RNDN);
    T own = 77;
    ASSERT_TRUE(same(ieee::modf(singles[i][0], &own), fraction.rounded<T>()) &&
                same(own, whole.rounded<T>()) && same(fractions[i], fraction.rounded<T>()) &&
                same(wholes[i], own))
        << "modf of " << hexadecimal(singles[i]);
  }
}

TEST_P(Floating, PairsOfResults) {
  check_pairs_of_results<float>(random_, device());
  check_pairs_of_results<double>(random_, device());
}

TEST_P(Floating, Wrapping) {
  check_angle<1>(MODULI_NAMED(angles::wrap), 1, MODULI_OVERLOADS(wrap_error));
  check_angle<2>(MODULI_NAMED(angles::delta_phi), 1, [](auto a, auto b, auto found) {
    return wrap_error(std::isinf(a - b) ? angles::wrap(a) - angles::wrap(b) : a - b, found);
  });
  check<4>(MODULI_NAMED(angles::delta_r), [](const auto& x, auto found) {
    const auto turn = angles::delta_phi(x[1], x[3]);
    Exact length(0, 100);
    mpfr_hypot(length, Exact(x[0] - x[2], 53), Exact(turn, 53), MPFR_RNDN);
    return std::isnan(turn) ? std::isnan(found) : length.distance(found) <= 2;
  });
}

TEST_P(Floating, Directions) {
  check_angle<2>(MODULI_NAMED(angles::phi), 2, [](auto x, auto y, auto found) {
    Exact angle(0, 100);
    mpfr_atan2(angle, Exact(y, 53), Exact(x, 53), MPFR_RNDN);
    return angle.distance(found);
  });
  check_angle<4>(MODULI_NAMED(angles::signed_angle), 4, MODULI_OVERLOADS(signed_angle_error));
}

/// Each row has the operands, and then the angle.
template <class T, std::size_t N>
void expect_angles(const auto& function, Device device, const std::vector<std::array<double, N + 1>>& rows) {
  std::vector<std::array<T, N>> cases(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) std::copy_n(rows[i].begin(), N, cases[i].begin());
  const auto [found] = on_arrays<T>(function, cases, device);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    EXPECT_NEAR(found[i], rows[i].back(), 3e-6 * std::abs(rows[i].back())) << hexadecimal(cases[i]);
  }
}

template <class T>
void expect_known_angles(Device device) {
  constexpr double h = 0.7071, p = pi<double>;
  expect_angles<T, 2>(MODULI_OVERLOADS(angles::phi), device,
                      {{1, 0, 0},
                       {0, 1, p / 2},
                       {-1, 0, p},
                       {0, -1, -p / 2},
                       {h, h, p / 4},
                       {-h, -h, -3 * p / 4},
                       {1, 1e-8, 1e-8}});
  expect_angles<T, 4>(MODULI_OVERLOADS(angles::signed_angle), device,
                      {{1, 0, 0, -1, -p / 2}, {0, 1, 0, -1, p}, {0, -1, 0, 1, -p}, {h, -h, -h, -h, -p / 2}});
  expect_angles<T, 2>(MODULI_OVERLOADS(angles::delta_phi), device,
                      {{3 * p / 2, 0, -p / 2},
                       {3 * p / 2, p / 2, p},
                       {p / 2, 3 * p / 2, -p},
                       {-3 * p / 4, -p / 4, -p / 2},
                       {1e9, 0, 0.5773954235013851}});
}

TEST_P(Floating, GivesKnownAngles) {
  expect_known_angles<float>(device());
  expect_known_angles<double>(device());
  // Four times the double that is nearest to a multiple of pi / 2.
  const std::vector<std::array<double, 1>> far = {{1e20}, {std::ldexp(6381956970095103.0, 799)}};
  const auto [found] = on_arrays<double>(MODULI_OVERLOADS(angles::wrap), far, device());
  EXPECT_EQ(found[0], -0.7013521577153454);
  EXPECT_LE(wrap_error(far[1][0], found[1]), 1);
}

MODULI_ON_EVERY_BACKEND(Floating);

// clang folds no fused product.
#if !defined(__clang__)
static_assert(ieee::fmod(1e300, 7) == 1 && ieee::remainder(7.5F, 5.0F) == -2.5F &&
              ieee::floor_mod(-1, 3) == 2);
static_assert(ieee::rint(2.5) == 2 && ieee::lround(-2.5) == -3 && ieee::ceil(1.25F) == 2 &&
              ieee::fdim(3, 5) == 0);
static_assert(angles::wrap(1e20) == -0.7013521577153454 && angles::phi(0, 1) == pi<double> / 2);
static_assert(angles::signed_angle(0, 1, 0, -1) == pi<double> && angles::delta_r(3, 1, 0, 1) == 3);
#endif
static_assert(std::is_same_v<decltype(ieee::fmod(1.0F, 1.0F)), float> &&
              std::is_same_v<decltype(ieee::fmod(1.0F, 1)), double>);

}  // namespace
}  // namespace moduli::test
