#include <gmock/gmock.h>

#include <numeric>

#include "factoring/second_stage.hpp"
#include "mersenne/residue.hpp"
#include "moduli/core/prime.hpp"
#include "moduli/factoring.hpp"
#include "support/backends.hpp"
#include "support/folder.hpp"
#include "support/seed.hpp"

namespace moduli::mersenne {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Ge;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Le;
using testing::ThrowsMessage;

class Pm1 : public test::BackendTest {};
MODULI_ON_EVERY_BACKEND(Pm1);

// Computed with GMP.
TEST_P(Pm1, FindsFactorsInBothStages) {
  const Pm1Result first = pm1(40039, {2000, 2000}, {.device = device()});
  EXPECT_THAT(first.factors, ElementsAre("11261487335129"));
  EXPECT_EQ(first.stage1_res64, 0xbeb10cc1ab98547d);
  const Pm1Result second = pm1(12251, {1000, 30000}, {.device = device()});
  EXPECT_THAT(second.factors, ElementsAre("150928672264751"));
  EXPECT_EQ(second.stage1_res64, 0x4df1e44a0ddd0970);
  EXPECT_THAT(pm1(12251, {1000, 1000}, {.device = device()}).factors, IsEmpty());
}

// From gpuowl's list of P-1 cases.
TEST_P(Pm1, FindsPublishedFactorsOfLargeExponents) {
  if (!device().is_cuda()) GTEST_SKIP() << "it needs a GPU's speed";
  if (!test::long_run()) GTEST_SKIP() << "needs ./test --long";
  EXPECT_THAT(pm1(86212169, {10000, 300000}, {.device = device()}).factors,
              Contains("1405587790439865290155707041"));
}

// Modulo a prime 2^n - 1, 2 has the order n: so the product is 0 just when the stage covers n.
TEST(Pm1Test, EveryPairingCoversEachPrime) {
  test::SeededRandom random;
  for (const std::uint32_t n : {13, 17, 19, 31, 61, 89, 107, 127, 521, 607, 1279}) {
    const auto engine = detail::make_engine(n, {});
    for (int round = 0; round < 60; ++round) {
      detail::Pairing pairing{std::array{2U, 6U, 18U, 30U, 210U, 420U}[random() % 6], {}};
      const std::uint32_t reach = pairing.wheel / 2 + random() % (2 * pairing.wheel);
      for (std::uint32_t j = 1; j <= reach; ++j) {
        if (std::gcd(j, pairing.wheel) == 1) pairing.offsets.push_back(j);
      }
      engine->reserve(pairing.room());
      set(*engine, 1);
      const std::uint64_t from = round % 3 == 0 ? n - 1 : 7 + random() % (n - 7);
      const std::uint64_t to = round % 4 == 0 ? n : n + random() % n;
      std::uint64_t last = 0;
      run_second_stage(*engine, pairing, 2, from, to, [&](std::uint64_t covered) {
        last = covered;
        EXPECT_TRUE(covered < n || get(*engine) == 0)
            << n << ' ' << pairing.wheel << ' ' << reach << ' ' << from;
      });
      EXPECT_EQ(last, to);
    }
  }
}

TEST(Pm1Test, SplitsWhatItFinds) {
  int past_128_bits = 0;  // Where factor() cannot do it.
  for (std::uint32_t p = 131; p < 1000; ++p) {
    if (!is_prime(p)) continue;
    mpz_class product = 1;
    const auto unsplit = [](const std::string& message) { ADD_FAILURE() << message; };
    for (const std::string& text : pm1(p, {3000, 60'000}, {.notice = unsplit}).factors) {
      EXPECT_NE(mpz_probab_prime_p(mpz_class(text).get_mpz_t(), 24), 0) << text;
      product *= mpz_class(text);
    }
    EXPECT_TRUE(detail::mersenne_number(p) % product == 0) << p;
    past_128_bits += mpz_sizeinbase(product.get_mpz_t(), 2) > 128 ? 1 : 0;
  }
  EXPECT_GT(past_128_bits, 0);
  EXPECT_THAT(pm1(29, {100, 100}).factors, ElementsAre("233", "1103", "2089"));
  EXPECT_THAT(pm1(2, {100, 100}).factors, ElementsAre("3"));
}

TEST(Pm1Test, StopsAtANewFactorIfAsked) {
  EXPECT_EQ(pm1(2467, {1000, 5000}, {.stop_at_factor = true}).bounds.b2, 1000);
  EXPECT_EQ(pm1(2467, {1000, 5000}).bounds.b2, 5000);
  const Pm1Result known =
      pm1(2467, {1000, 5000}, {.stop_at_factor = true, .known_factors = {"6997351828321"}});
  EXPECT_EQ(known.bounds.b2, 5000);
  EXPECT_THAT(known.factors, IsEmpty());
}

TEST(Pm1Test, KeepsWithinItsMemory) {
  const auto engine = detail::make_engine(12251, {.engine = Engine::doubles}, detail::Steps::scaled);
  const std::uint64_t least = engine->bytes(detail::least_second_stage_room()) + 12251 / 4;
  for (const std::uint64_t bytes : {least, 3 * least, 20 * least}) {
    EXPECT_LE(engine->bytes(best_pairing(*engine, 1000, 30000, bytes)->room()), bytes);
    EXPECT_THAT(pm1(12251, {1000, 16000}, {.device = Device::cpu(), .memory = bytes}).factors,
                Contains("150928672264751"));
  }
  const auto too_little = [&] { pm1(12251, {1000, 30000}, {.device = Device::cpu(), .memory = least - 1}); };
  EXPECT_THAT(too_little, ThrowsMessage<std::invalid_argument>(HasSubstr("at least")));
}

/// Runs the job again and again, each time for so many calls of its progress, until it ends.
template <class Options, class Job>
auto in_pieces(int calls, int least_stops, const Job& job) {
  const test::Folder folder;
  for (int stops = 0;; ++stops) {
    Checkpoints checkpoints(folder.path());
    try {
      auto result = job(Options{.progress = test::stop_at_call(calls), .checkpoints = &checkpoints}, stops);
      EXPECT_GE(stops, least_stops);
      checkpoints.discard();
      EXPECT_THAT(folder.names(), IsEmpty());
      return result;
    } catch (const test::Stop&) {
      if (stops == 1000) throw;
    }
  }
}

TEST(Resumed, Pm1FindsItsFactorWithAnyMemory) {
  const Pm1Result result = in_pieces<Pm1Options>(30, 5, [](Pm1Options options, int stops) {
    options.memory = stops % 2 == 0 ? 200'000 : 130'000;
    if (stops < 3) options.progress = test::stop_at_call(2);
    return pm1(12251, {1000, 30000}, options);
  });
  EXPECT_THAT(result.factors, ElementsAre("150928672264751"));
  EXPECT_EQ(result.stage1_res64, 0x4df1e44a0ddd0970);
}

TEST(Resumed, TrialFactoringKeepsWhatItHadFound) {
  const auto factors = in_pieces<FactorOptions>(1, 3, [](const FactorOptions& options, int /*stops*/) {
    return trial_factor(60001351, 1, u128{1} << 56, options);
  });
  EXPECT_EQ(factors, trial_factor(60001351, 1, u128{1} << 56));
  EXPECT_THAT(factors, Contains(69565100738916241));
}

// GIMPS's programs choose a B1 of 400,000 to 1,000,000 there.
TEST(Pm1Test, ChoosesBoundsThatPay) {
  const Pm1Bounds bounds = best_pm1_bounds(136279841, 77, 1.3).value();
  EXPECT_THAT(bounds.b1, AllOf(Ge(400'000), Le(1'000'000)));
  EXPECT_GE(bounds.b2, 10 * bounds.b1);
  EXPECT_EQ(best_pm1_bounds(136279841, 77, 0), std::nullopt);
  EXPECT_EQ(best_pm1_bounds(136279841, 200, 1), std::nullopt);
}

TEST(Pm1Test, RefusesBadArguments) {
  EXPECT_THAT([] { pm1(1000, {10, 10}); }, ThrowsMessage<std::invalid_argument>(HasSubstr("not a prime")));
  EXPECT_THAT([] { pm1(1009, {1, 10}); }, ThrowsMessage<std::invalid_argument>(HasSubstr("B1 from 2")));
  EXPECT_THAT([] { pm1(1009, {10, max_b2 + 1}); }, ThrowsMessage<std::invalid_argument>(HasSubstr("10^12")));
}

}  // namespace
}  // namespace moduli::mersenne
