#include <gmock/gmock.h>

#include <cstdint>
#include <vector>

#include "moduli/mersenne.hpp"
#include "support/backends.hpp"
#include "support/seed.hpp"

namespace moduli::mersenne {
namespace {

struct Known {
  std::uint32_t exponent;
  std::uint64_t iterations;
  std::uint64_t res64;
};

class LucasLehmer : public test::BackendTest {
 protected:
  static void expect_partial(const Known& known) {
    const TestResult result =
        lucas_lehmer(known.exponent, {.device = device(), .iterations = known.iterations});
    EXPECT_EQ(result.status, Status::partial) << known.exponent;
    EXPECT_EQ(result.iterations, known.iterations) << known.exponent;
    EXPECT_EQ(result.res64, known.res64) << known.exponent;
    EXPECT_EQ(result.device, device()) << known.exponent;
  }
};
MODULI_ON_EVERY_BACKEND(LucasLehmer);

TEST_P(LucasLehmer, FindsPrimes) {
  for (const std::uint32_t p : {4253, 9689, 21701}) {
    const TestResult result = lucas_lehmer(p, {.device = device()});
    EXPECT_EQ(result.status, Status::prime) << p;
    EXPECT_EQ(result.res64, 0) << p;
  }
}

// Computed with GMP.
TEST_P(LucasLehmer, GivesTheFinalResiduesOfComposites) {
  for (const Known& known :
       {Known{11, 9, 0x6c8}, Known{131, 129, 0xce3c8d1bf6df73b7}, Known{4099, 4097, 0x803da1c04d0b66ed},
        Known{9973, 9971, 0x18157db4bc99e72a}, Known{20011, 20009, 0x13bd055bf739119f}}) {
    const TestResult result = lucas_lehmer(known.exponent, {.device = device()});
    EXPECT_EQ(result.status, Status::composite) << known.exponent;
    EXPECT_EQ(result.iterations, known.iterations) << known.exponent;
    EXPECT_EQ(result.res64, known.res64) << known.exponent;
  }
}

// These and the next are from Mlucas 21's self-test.
TEST_P(LucasLehmer, MatchesPublishedResidues) {
  expect_partial({130873, 1000, 0x21ddb2c246d2712c});
  expect_partial({1083077, 100, 0xa591637ec8cf3fe4});
  expect_partial({7661567, 100, 0x3a929f577ac9725f});
}

TEST_P(LucasLehmer, MatchesPublishedResiduesOfLargeExponents) {
  if (!test::long_run()) GTEST_SKIP() << "needs ./test --long";
  expect_partial({53254447, 100, 0x75f9fc3c84ff5b40});
  expect_partial({142037359, 100, 0x9cd0c494d16cb432});
  expect_partial({592400713, 100, 0xd8c829884b234eb4});
  if (device().is_cuda()) expect_partial({142037359, 10000, 0x097c240ea1436743});
}

TEST(LucasLehmerTest, FindsExactlyTheKnownSmallExponents) {
  std::vector<std::uint32_t> found;
  for (std::uint32_t p = 2; p <= 2300; ++p) {
    if (lucas_lehmer(p).status == Status::prime) found.push_back(p);
  }
  EXPECT_THAT(found,
              testing::ElementsAre(2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127, 521, 607, 1279, 2203, 2281));
}

TEST(LucasLehmerTest, AnswersCompositeExponentsWithoutSquaring) {
  for (const auto& [p, factor] : {std::pair{4U, 2U}, {max_exponent, 2U}, {46337U * 46337U, 46337U}}) {
    const TestResult result = lucas_lehmer(p);
    EXPECT_EQ(result.status, Status::composite);
    EXPECT_EQ(result.exponent_factor, factor);
    EXPECT_EQ(result.iterations, 0);
    EXPECT_EQ(result.res64, std::nullopt);
  }
}

TEST(LucasLehmerTest, StopsWhereAskedAndNoLaterThanTheEnd) {
  EXPECT_EQ(lucas_lehmer(127, {.iterations = 0}).res64, 4);
  EXPECT_EQ(lucas_lehmer(127, {.iterations = 2}).res64, 194);
  EXPECT_EQ(lucas_lehmer(127, {.iterations = 124}).status, Status::partial);
  EXPECT_EQ(lucas_lehmer(127, {.iterations = 125}).status, Status::prime);
  EXPECT_EQ(lucas_lehmer(127, {.iterations = 1000}).iterations, 125);
  EXPECT_EQ(lucas_lehmer(100, {.iterations = 3}).res64, 37634);
}

TEST(LucasLehmerTest, ReportsProgressAndCanBeStoppedFromIt) {
  std::vector<std::uint64_t> seen;
  const auto record = [&seen](std::uint64_t done, std::uint64_t total) {
    EXPECT_EQ(total, 9687);
    seen.push_back(done);
  };
  EXPECT_EQ(lucas_lehmer(9689, {.progress = record}).status, Status::prime);
  ASSERT_GT(seen.size(), 1);
  EXPECT_TRUE(std::ranges::is_sorted(seen));
  EXPECT_EQ(seen.back(), 9687);

  struct Stop {};
  EXPECT_THROW(lucas_lehmer(1257787, {.device = Device::cpu(), .progress = [](auto, auto) { throw Stop{}; }}),
               Stop);
}

}  // namespace
}  // namespace moduli::mersenne
