// The reference against MPFR, on the checker's own cases and on seeded bit patterns.
#include <gtest/gtest.h>

#include <cstdint>

// After <cstdint>, so that it declares its functions of intmax_t.
#include <mpfr.h>

#include "support/seed.hpp"
#include "verify/verdict.hpp"
#include "verify/verify.hpp"

namespace moduli::verify {
namespace {

constexpr mpfr_prec_t exact_bits = 4400;  // Holds any sum of two products of doubles.

class Big {
 public:
  explicit Big(double value = 0, mpfr_prec_t precision = exact_bits) {
    mpfr_init2(value_, precision);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  Big(const Big&) = delete;
  Big& operator=(const Big&) = delete;
  ~Big() { mpfr_clear(value_); }
  operator mpfr_ptr() { return value_; }

 private:
  mpfr_t value_;
};

template <class T>
T nearest(mpfr_ptr x) {
  return sizeof(T) == 4 ? mpfr_get_flt(x, MPFR_RNDN) : static_cast<T>(mpfr_get_d(x, MPFR_RNDN));
}

/// Calls body(operands) for special values, aimed cases of each kind and bit patterns, until one fails.
template <class S, class Body>
void for_cases(int count, const Body& body) {
  using T = typename S::Operand;
  test::SeededRandom random;
  for (int i = 0; i < count && !testing::Test::HasFailure(); ++i) {
    const std::uint64_t special = random() % (S::arity == 1 ? 1 << 7 : S::arity == 2 ? 1 << 14 : 1 << 16);
    const Operands<T> x = i % 4 == 0 ? pattern_case<S>(random())
                                     : aimed_case<S>(i % 4 == 1 ? special : random() >> 16, tables_for<T>());
    body(x.values);
    EXPECT_FALSE(testing::Test::HasFailure())
        << name_of(S::function) << std::hexfloat << ' ' << x.values[0] << ' ' << x.values[1] << ' '
        << x.values[2] << ' ' << x.values[3];
  }
}

struct Exact {
  Big result;
  Big whole;
  long quotient = 0;

  Exact(Function function, double first, double second) {
    using enum Function;
    Big x(first, 53);
    Big y(second, 53);
    switch (function) {
      case fmod:
        mpfr_fmod(result, x, y, MPFR_RNDN);
        break;
      case remainder:
      case remquo:
        mpfr_remquo(result, &quotient, x, y, MPFR_RNDN);
        break;
      case fdim:
        mpfr_dim(result, x, y, MPFR_RNDN);
        break;
      case modf:
        mpfr_modf(whole, result, x, MPFR_RNDN);
        break;
      case trunc:
        mpfr_trunc(result, x);
        break;
      case ceil:
        mpfr_ceil(result, x);
        break;
      case floor:
        mpfr_floor(result, x);
        break;
      case round:
      case lround:
      case llround:
        mpfr_round(result, x);
        break;
      case floor_mod:
        mpfr_fmod(result, x, y, MPFR_RNDN);
        if (nearest<double>(result) == 0) {
          mpfr_set_zero(result, std::signbit(second) ? -1 : 1);
        } else if (std::signbit(first) != std::signbit(second)) {
          mpfr_add(result, result, y, MPFR_RNDN);
        }
        break;
      default:
        mpfr_roundeven(result, x);
    }
  }
};

template <class S>
void expect_ieee_as_in_mpfr() {
  using T = typename S::Operand;
  for_cases<S>(100'000, [](const T* x) {
    Exact exact(S::function, x[0], x[1]);
    const Verdict<S> verdict = ieee_expectation<S>(x[0], x[1]);
    Answer<S> answer{};
    if constexpr (S::form == Form::to_integer) {
      answer.result = mpfr_get_si(exact.result, MPFR_RNDN);  // It saturates, and gives 0 for NaN.
    } else {
      answer.result = nearest<T>(exact.result);
    }
    if constexpr (S::function == Function::modf) answer.second = nearest<T>(exact.whole);
    if constexpr (S::function == Function::remquo) answer.second = static_cast<int>(exact.quotient % 8);
    const bool unspecified = S::form == Form::to_integer && mpfr_fits_slong_p(exact.result, MPFR_RNDN) == 0;
    if (!identical(verdict.expected.result, answer.result) ||
        !identical(verdict.expected.second, answer.second) || verdict.skipped != unspecified) {
      ADD_FAILURE() << std::hexfloat << verdict.expected.result << " is not MPFR's " << answer.result;
    }
  });
}

TEST(Reference, GivesTheBitsOfMpfrForEachIeeeFunction) {
  for (int i = 0; i < 2 * static_cast<int>(Function::phi); ++i) {
    with_signature({static_cast<Function>(i / 2), i % 2 == 1}, []<class S>(S) {
      if constexpr (tolerance_of(S::function) == 0) expect_ieee_as_in_mpfr<S>();
    });
  }
}

/// The target measures the errors of the values around the true one as MPFR does, to 2^-12 ULP.
template <class T>
void expect_target(const reference::Target<T>& target, mpfr_ptr truth) {
  const T best = nearest<T>(truth);
  if (target.is_fixed || !std::isfinite(best)) {
    EXPECT_TRUE(identical(target.nearest, best)) << std::hexfloat << target.nearest << " is not " << best;
    return;
  }
  for (const T result : {best, std::nextafter(best, T{-9}), std::nextafter(best, T{9})}) {
    // At a power of two the unit changes, and a value within the reference's error of it may take either.
    const auto error_by = [&](mpfr_exp_t exponent) {
      Big error(0, 64);
      mpfr_sub_d(error, truth, result, MPFR_RNDN);
      mpfr_mul_2si(error, error, -std::max<long>(exponent - Format<T>::precision, Format<T>::least_exponent),
                   MPFR_RNDN);
      return std::abs(std::abs(nearest<double>(error)) - target.error_of(result));
    };
    Big rounded(0, 50);
    mpfr_set(rounded, truth, MPFR_RNDA);
    EXPECT_LT(std::min(error_by(mpfr_get_exp(truth)), error_by(mpfr_get_exp(static_cast<mpfr_ptr>(rounded)))),
              0x1p-12);
  }
}

template <class T>
class AngleReference : public testing::Test {
 protected:
  AngleReference() { mpfr_const_pi(pi_, MPFR_RNDN); }

  const Tables<T>& tables_ = tables_for<T>();
  Big pi_;
  Big truth_{0, 128};
};
using Types = testing::Types<float, double>;
TYPED_TEST_SUITE(AngleReference, Types);

TYPED_TEST(AngleReference, WrapsAsMpfrDoes) {
  using T = TypeParam;
  Big turn(0, 1400);
  mpfr_mul_2si(turn, this->pi_, 1, MPFR_RNDN);
  for_cases<Signature<Function::wrap, Form::unary, T>>(100'000, [&](const T* x) {
    const bool unchanged = std::abs(x[0]) <= nearest<T>(this->pi_);
    mpfr_set_d(this->truth_, x[0], MPFR_RNDN);
    if (!unchanged) mpfr_remainder(this->truth_, this->truth_, turn, MPFR_RNDN);
    const reference::Target<T> target = reference::wrap(x[0], this->tables_);
    EXPECT_EQ(target.is_fixed, unchanged || !std::isfinite(x[0]));
    expect_target(target, this->truth_);
  });
}

TYPED_TEST(AngleReference, HasMpfrsAtan2) {
  using T = TypeParam;
  for_cases<Signature<Function::phi, Form::binary, T>>(100'000, [&](const T* x) {
    mpfr_atan2(this->truth_, Big(x[1], 53), Big(x[0], 53), MPFR_RNDN);
    expect_target(reference::phi(x[0], x[1], this->tables_), this->truth_);
  });
}

TYPED_TEST(AngleReference, TurnsOneVectorOntoAnother) {
  using T = TypeParam;
  for_cases<Signature<Function::signed_angle, Form::quaternary, T>>(100'000, [&](const T* x) {
    if (!std::isfinite(x[0]) || !std::isfinite(x[1]) || !std::isfinite(x[2]) || !std::isfinite(x[3])) return;
    Big x1(x[0], 53), y1(x[1], 53), x2(x[2], 53), y2(x[3], 53), dot(0, 128), cross(0, 128);
    mpfr_fmma(dot, x1, x2, y1, y2, MPFR_RNDN);
    mpfr_fmms(cross, x1, y2, y1, x2, MPFR_RNDN);
    if (mpfr_cmp_d(cross, 0) != 0) {
      mpfr_atan2(this->truth_, cross, dot, MPFR_RNDN);
    } else if (mpfr_cmp_d(dot, 0) >= 0) {
      mpfr_set_zero(this->truth_, 1);
    } else {
      const bool upper = x[1] > 0 || (x[1] == 0 && x[0] > 0);
      mpfr_mul_si(this->truth_, this->pi_, upper ? 1 : -1, MPFR_RNDN);
    }
    expect_target(reference::signed_angle(x[0], x[1], x[2], x[3], this->tables_), this->truth_);
  });
}

TYPED_TEST(AngleReference, TakesAnInfiniteVectorInAtan2sDirection) {
  using T = TypeParam;
  const auto angle = [&](T x1, T y1, T x2, T y2) {
    return reference::signed_angle(x1, y1, x2, y2, this->tables_).nearest;
  };
  const T pi = nearest<T>(this->pi_);
  const T far = infinity<T>();
  EXPECT_EQ(angle(far, 5, 0, 1), pi / 2);
  EXPECT_EQ(angle(far, far, 7, 0), -pi / 4);
  EXPECT_EQ(angle(3, far, 3, -far), pi);
  EXPECT_EQ(angle(far, far, 0, 0), 0);
  EXPECT_TRUE(std::isnan(angle(0, 0, far, quiet_nan<T>())));
}

TYPED_TEST(AngleReference, HasMpfrsHypot) {
  using T = TypeParam;
  for_cases<Signature<Function::phi, Form::binary, T>>(100'000, [&](const T* x) {
    if (std::isnan(x[0]) || !(std::abs(x[1]) < 4)) return;
    mpfr_hypot(this->truth_, Big(x[0], 53), Big(x[1], 53), MPFR_RNDN);
    expect_target(reference::length(x[0], x[1]), this->truth_);
  });
}

}  // namespace
}  // namespace moduli::verify
