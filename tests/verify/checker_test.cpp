// The rules that the checker applies, the cases that it makes, and its reports.
#include <gmock/gmock.h>

#include <numbers>
#include <set>

#include "support/backends.hpp"
#include "verify/backend.hpp"

namespace moduli::verify {
namespace {

using enum Form;
using testing::HasSubstr;

constexpr float pi = std::numbers::pi_v<float>;

template <Function function, Form form, class S = Signature<function, form, float>>
bool passes(Operands<float> x, Answer<S> answer, bool is_moduli = false) {
  return judge_case<S>(x, answer, is_moduli, tables_for<float>()).passed;
}

TEST(Rules, OthersNeedOnlyTheSignAndLowBitsOfAQuotient) {
  const auto takes = passes<Function::remquo, with_quotient>;
  EXPECT_TRUE(takes({-11, 1}, {-0.0F, -11}, false));
  EXPECT_FALSE(takes({-11, 1}, {-0.0F, -11}, true));
  EXPECT_TRUE(takes({-11, 1}, {-0.0F, -3}, true));
  EXPECT_FALSE(takes({-11, 1}, {-0.0F, 5}, false));
  EXPECT_FALSE(takes({-11, 1}, {-0.0F, -7}, false));
  EXPECT_FALSE(takes({-8, 1}, {-0.0F, 8}, false));
  EXPECT_TRUE(takes({1, 0}, {NAN, 77}, false));
}

TEST(Rules, OnlyModuliMustSaturate) {
  const auto takes = passes<Function::lrint, to_integer>;
  EXPECT_TRUE(takes({0x1p63}, {5}, false));
  EXPECT_FALSE(takes({0x1p63}, {5}, true));
  EXPECT_FALSE(takes({-0x1p63}, {5}, false));
}

TEST(Rules, AnAngleHasItsToleranceAndItsRange) {
  const float tiny = 0x1.8p-40;  // Its arctangent is itself, less 2^-57 ULP.
  EXPECT_TRUE((passes<Function::phi, binary>({1, tiny}, {stepped(tiny, -2)})));
  EXPECT_FALSE((passes<Function::phi, binary>({1, tiny}, {stepped(tiny, 3)})));
  EXPECT_FALSE((passes<Function::phi, binary>({-1, 0}, {stepped(pi, 1)})));
  EXPECT_FALSE((passes<Function::phi, binary>({1e30, -1e-30}, {0})));
  EXPECT_TRUE((passes<Function::signed_angle, quaternary>({1, 0, 1, tiny}, {stepped(tiny, -4)})));
  EXPECT_FALSE((passes<Function::signed_angle, quaternary>({1, 0, 1, tiny}, {stepped(tiny, 5)})));
  EXPECT_FALSE((passes<Function::signed_angle, quaternary>({0, 1, 0, -1}, {stepped(pi, -1)})));
  EXPECT_FALSE((passes<Function::wrap, unary>({1}, {stepped(1.0F, 1)})));
}

TEST(Rules, ADifferenceMayUseAnyWrapWithinOneUlp) {
  const auto wrapped = static_cast<float>(4 - 2 * std::numbers::pi);
  int wraps = 0;
  int lengths = 0;
  int overflows = 0;
  const float far = 0x1p127;
  const float twice_wrapped =
      reference::wrap(2 * reference::wrap(far, tables_for<float>()).nearest, tables_for<float>()).nearest;
  for (int steps = -9; steps <= 9; ++steps) {
    wraps += passes<Function::delta_phi, binary>({5, 1}, {stepped(wrapped, steps)}) ? 1 : 0;
    lengths += passes<Function::delta_r, quaternary>({7, 5, 7, 1}, {stepped(-wrapped, steps)}) ? 1 : 0;
    overflows += passes<Function::delta_phi, binary>({far, -far}, {stepped(twice_wrapped, steps)}) ? 1 : 0;
  }
  EXPECT_EQ(wraps, 2);
  EXPECT_EQ(lengths, 6);
  EXPECT_THAT(overflows, testing::AllOf(testing::Ge(2), testing::Le(6)));
  EXPECT_FALSE((passes<Function::delta_r, quaternary>({INFINITY, NAN, 0, 0}, {INFINITY})));
}

TEST(Cases, HoldEveryFloatOnce) {
  using S = Signature<Function::round, unary, float>;
  std::vector<bool> seen(1 << 24);
  for (std::uint64_t run = 0; run < seen.size(); ++run) {
    const std::uint32_t bits = bits_of(pattern_case<S>(256 * run + run % 256).values[0]);
    ASSERT_TRUE(bits % 256 == run % 256 && !seen[bits / 256]) << run;
    seen[bits / 256] = true;
  }
  EXPECT_EQ(Cases::whole({Function::round, false}, Device::cpu()).total(), 1ULL << 32);
}

TEST(Cases, HoldEveryGapBetweenExponentsAndTheWorstWrap) {
  std::set<int> gaps;
  double least_wrap = 1;
  const Tables<double>& tables = tables_for<double>();
  for (std::uint64_t index = 0; index < least_aimed_cases; ++index) {
    const auto [x, y, unused, also_unused] =
        aimed_case<Signature<Function::fmod, binary, double>>(index, tables).values;
    if (std::isfinite(x) && std::isfinite(y) && x != 0 && y != 0) gaps.insert(std::ilogb(x) - std::ilogb(y));
    const double angle = aimed_case<Signature<Function::wrap, unary, double>>(index, tables).values[0];
    if (std::abs(angle) > 0x1p100) {
      least_wrap = std::min(least_wrap, std::abs(reference::wrap(angle, tables).nearest));
    }
  }
  EXPECT_EQ(gaps.size(), 2 * (1023 + 1074) + 1);
  EXPECT_LT(least_wrap, 0x1p-58);
}

class Checker : public test::BackendTest {
 protected:
  static Report check_some(const Subject& subject, Overload overload) {
    return check(subject, overload, Cases::with_patterns(overload, 10'000), [](std::uint64_t) {});
  }

  /// Runs the subject on another function than the one that is checked.
  static Subject mistaking(Subject subject, Function function) {
    subject.evaluate = [function, evaluate = subject.evaluate](Batch batch) {
      batch.overload.function = function;
      evaluate(batch);
    };
    return subject;
  }
};
MODULI_ON_EVERY_BACKEND(Checker);

TEST_P(Checker, PassesModuli) {
  for (int i = 0; i < 2 * function_count; ++i) {
    const Overload overload{static_cast<Function>(i / 2), i % 2 == 1};
    EXPECT_EQ(check_some(moduli_subject(device()), overload).failed, 0)
        << name_of(overload.function) << ' ' << type_of(overload);
  }
}

TEST_P(Checker, GivesTheSameReportAsOneCpuThread) {
  const std::vector<std::pair<Function, Function>> mistakes = {
      {Function::round, Function::rint},           {Function::fmod, Function::remainder},
      {Function::wrap, Function::trunc},           {Function::delta_phi, Function::phi},
      {Function::signed_angle, Function::delta_r}, {Function::delta_r, Function::signed_angle}};
  for (const auto& [function, mistake] : mistakes) {
    const Overload overload{function, function != Function::round};
    set_threads(GetParam().threads);
    const Report report = check_some(mistaking(moduli_subject(device()), mistake), overload);
    set_threads(1);
    const Report plain = check_some(mistaking(moduli_subject(Device::cpu()), mistake), overload);
    EXPECT_EQ(report.failed, plain.failed);
    EXPECT_EQ(report.worst_error, plain.worst_error);
    ASSERT_EQ(report.first_failures.size(), 3);
    for (int k = 0; k < 3; ++k) {
      EXPECT_EQ(report.first_failures[k].operand_bits, plain.first_failures[k].operand_bits);
    }
  }
}

TEST_P(Checker, FindsAFaultOfTheCoreAlone) {
  Subject subject = moduli_subject(device());
  subject.evaluate = [evaluate = subject.evaluate, backend = backend_for(device())](Batch batch) {
    evaluate(batch);
    batch.overload.function = Function::ceil;
    backend.run_core(batch);
  };
  const Report report =
      check(subject, {Function::floor, false}, {.given = {bits_of(1.5F)}}, [](std::uint64_t) {});
  ASSERT_EQ(report.failed, 1);
  EXPECT_EQ(report.first_failures[0].result, "0x1p+0");
  EXPECT_EQ(report.first_failures[0].core_result, "0x1p+1");
}

#if MODULI_CUDA
TEST(Nvrtc, TakesTheCoreAndStandardHeadersAndShowsItsErrors) {
  const auto compile = [](const std::string& text) {
    return compile_for_gpu(source_from("given.cpp", text), 90);
  };
  EXPECT_THAT(compile(R"(
    constexpr double with_no_header = M_PI < INFINITY ? 1 : NAN;
    #include <algorithm>
    #include <bit>
    #include <cfloat>
    #include <cmath>
    #include <cstdint>
    #include <limits>
    #include <moduli/core.hpp>
    namespace candidate {
    using moduli::ieee::remquo;
    using std::fmod;
    float ceil(float x) { return std::min(std::bit_cast<float>(std::uint32_t{1}), FLT_MAX * x); }
    MODULI_FN std::int64_t lrint(float x) { return std::isnan(x) ? INT64_MAX : std::lrint(x); }
    MODULI_FN double wrap(double x) { return std::numeric_limits<double>::max() * x; }
    })"),
              HasSubstr("moduli_evaluate"));
  EXPECT_THAT([&] { compile("\nint x = undeclared;"); },
              testing::ThrowsMessage<std::invalid_argument>(HasSubstr("given.cpp(2)")));
}
#endif

}  // namespace
}  // namespace moduli::verify
