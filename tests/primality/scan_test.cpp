#include <gmock/gmock.h>
#include <gmpxx.h>

#include <atomic>
#include <latch>
#include <numeric>

#include "moduli/mersenne.hpp"
#include "support/backends.hpp"
#include "support/folder.hpp"

namespace moduli::mersenne {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::uint64_t> from_to(std::uint64_t first, std::uint64_t last) {
  std::vector<std::uint64_t> exponents(last - first + 1);
  std::iota(exponents.begin(), exponents.end(), first);
  return exponents;
}

class Scanning : public test::BackendTest {};
MODULI_ON_EVERY_BACKEND(Scanning);

TEST_P(Scanning, FindsTheKnownPrimesAndOnlyTrueFactors) {
  std::vector<std::uint64_t> exponents = from_to(2, 1300);
  for (const std::uint64_t p : from_to(4240, 4300)) exponents.push_back(p);
  const std::vector<TestResult> results =
      scan(exponents, {.each = {.device = device(), .engine = Engine::doubles}});
  ASSERT_EQ(results.size(), exponents.size());
  std::vector<std::uint32_t> primes;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const TestResult& result = results[i];
    EXPECT_EQ(result.exponent, exponents[i]);
    if (result.status == Status::prime) primes.push_back(result.exponent);
    const mpz_class number = (mpz_class(1) << result.exponent) - 1;
    for (const std::string& text : result.factors) {
      const mpz_class factor(text);
      EXPECT_TRUE(number % factor == 0 && factor < number) << result.exponent << ' ' << text;
      EXPECT_NE(mpz_probab_prime_p(factor.get_mpz_t(), 24), 0) << text;
    }
  }
  EXPECT_THAT(primes, ElementsAre(2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127, 521, 607, 1279, 4253));
}

TEST(Scan, GoesFromCheapToDear) {
  EXPECT_EQ(test(1'000'000).method, Method::exponent);
  const TestResult factored = test(100003);
  EXPECT_EQ(factored.method, Method::trial_factor);
  EXPECT_THAT(factored.factors, ElementsAre("6400193"));
  EXPECT_EQ(test(1277).method, Method::prp);
  std::vector<std::string> stages;
  EXPECT_EQ(test(9689, {.stage = [&](std::string_view name) { stages.emplace_back(name); }}).status,
            Status::prime);
  EXPECT_THAT(stages, ElementsAre("trial factoring", "PRP", "Lucas-Lehmer"));
  const auto stop_at_pm1 = [](std::string_view name) {
    if (name != "trial factoring") throw std::string(name);
  };
  EXPECT_THAT([&] { test(756839, {.stage = stop_at_pm1}); },
              testing::Throws<std::string>(testing::Eq("P-1 stage 1")));
}

TEST(Scan, GivesEachDeviceOneLargeJobAtATime) {
  std::latch both(2);
  std::atomic<int> running = 0;
  const auto method = [&](std::uint64_t p, const TestOptions& /*options*/) {
    EXPECT_LE(++running, 2);
    if (p < 30'000'000) both.arrive_and_wait();
    --running;
    return test(2);
  };
  const std::vector<std::uint64_t> exponents = {20996011, 24036583, 30402457, 32582657, 37156667};
  EXPECT_EQ(scan(exponents, {.method = method, .devices = {Device::cpu(), Device::cpu()}}).size(), 5);
}

TEST(Scan, TakesOneExponentTwice) {
  const test::Folder folder;
  Checkpoints checkpoints(folder.path(), 0);
  for (const TestResult& result :
       scan(std::vector<std::uint64_t>(4, 521), {.each = {.checkpoints = &checkpoints}}))
    EXPECT_EQ(result.status, Status::prime);
  EXPECT_THAT(folder.names(), IsEmpty());
}

TEST(Scan, ReportsWhatPrecedesAnError) {
  const std::vector<std::uint64_t> exponents = {9689, 7, 1, 13};
  std::size_t given = 0;
  std::vector<std::uint32_t> reported;
  const auto next = [&] {
    return given < exponents.size() ? std::optional(exponents[given++]) : std::nullopt;
  };
  EXPECT_THROW(scan(next, [&](const TestResult& result) { reported.push_back(result.exponent); }),
               std::invalid_argument);
  EXPECT_THAT(reported, ElementsAre(9689, 7));
}

TEST(Scan, KeepsTheResultsThatWaitWhenStopped) {
  std::atomic<bool> second_is_done = false;
  std::vector<std::uint32_t> kept;
  const auto method = [&](std::uint64_t p, const TestOptions& options) {
    TestResult result = prp(p, options);
    second_is_done = true;
    return result;
  };
  const ScanOptions options{.method = method,
                            .devices = {Device::cpu(), Device::cpu()},
                            .progress =
                                [&](auto&&...) {
                                  if (second_is_done) throw test::Stop{};
                                },
                            .keep = [&](const TestResult& result) { kept.push_back(result.exponent); }};
  EXPECT_THROW(scan(std::vector<std::uint64_t>{1257787, 127}, options), test::Stop);
  EXPECT_THAT(kept, ElementsAre(127));
}

TEST(Scan, SavesEveryRunningTestWhenStopped) {
  const test::Folder folder;
  Checkpoints checkpoints(folder.path());
  const ScanOptions options{.method = prp,
                            .each = {.checkpoints = &checkpoints},
                            .devices = {Device::cpu(), Device::cpu()},
                            .progress = [](auto&&...) { throw test::Stop{}; }};
  EXPECT_THROW(scan(std::vector<std::uint64_t>{1257787, 1398269}, options), test::Stop);
  EXPECT_THAT(folder.names(), ElementsAre("M1257787.prp.checkpoint", "M1398269.prp.checkpoint"));
}

}  // namespace
}  // namespace moduli::mersenne
