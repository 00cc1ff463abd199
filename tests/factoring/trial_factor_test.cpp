// Trial factoring against published factors, and against GMP on every candidate.
#include <gmock/gmock.h>
#include <gmpxx.h>

#include "moduli/core/factoring_doubles.hpp"
#include "moduli/core/prime.hpp"
#include "moduli/factoring.hpp"
#include "moduli/number_theory.hpp"
#include "support/backends.hpp"
#include "support/numbers.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

u128 number(std::string_view digits) {
  u128 value = 0;
  for (const char digit : digits) value = 10 * value + (digit - '0');
  return value;
}

class TrialFactoring : public BackendTest {
 protected:
  static std::vector<std::string> factors(std::uint64_t p, u128 low, u128 high) {
    std::vector<std::string> found;
    for (const u128 q : mersenne::trial_factor(p, low, high, {device()})) found.push_back(to_string(q));
    return found;
  }

  SeededRandom random_;
};

/// From the self-test data of mfaktc and of gpuowl.
constexpr std::pair<std::uint32_t, const char*> published[] = {{100237, "601423"},
                                                               {60001873, "234454678665089"},
                                                               {60001351, "69565100738916241"},
                                                               {60004193, "8643081839402111473"},
                                                               {53005817, "25666988674282576463"},
                                                               {50781589, "1771605458538879435223"},
                                                               {50831093, "58547918760736798443937"},
                                                               {51363101, "658141317199273858028849"},
                                                               {50864773, "171241640649230314854496441"},
                                                               {86021161, "17160274834309060794490158553"}};

TEST_P(TrialFactoring, FindsPublishedFactorsAtAnyPlaceInARange) {
  for (const auto& [p, digits] : published) {
    const u128 q = number(digits);
    // Ranges of every size take every wheel.
    const int most = device().is_cuda() ? 32 : GetParam().isa == Isa::scalar ? 21 : 25;
    const auto margin = [&, p = p] {
      return u128{2} * p * (random_() % (std::uint64_t{1} << random_() % most));
    };
    EXPECT_THAT(factors(p, q - std::min(q, margin()), q + 1 + margin()), Contains(digits));
    EXPECT_THAT(factors(p, q, q + 1), ElementsAre(digits));
    EXPECT_THAT(factors(p, q - 1000, q), IsEmpty());
    EXPECT_THAT(factors(p, q + 1, q + 1000), IsEmpty());
  }
}

TEST_P(TrialFactoring, FindsAFactorOnTheWidestWheel) {
  if (GetParam().isa == Isa::scalar) GTEST_SKIP() << "it takes seconds";
  const auto& [p, digits] = published[6];
  const u128 low = number(digits) - u128{2} * p * (random_() % 160'000'000);
  EXPECT_THAT(factors(p, low, low + u128{2} * p * 160'000'000), Contains(digits));
}

TEST_P(TrialFactoring, FindsEveryFactorThatGmpDoes) {
  for (int round = 0, with_factors = 0; with_factors < 25; ++round) {
    const std::uint64_t p = random_() >> (32 + random_() % 28) | 1;
    if (!is_prime(p)) continue;
    const std::uint64_t last = round % 8 == 0 ? 120'000 : 3000;
    std::vector<std::string> expected;
    for (std::uint64_t k = 1; k <= last; ++k) {
      const mpz_class q(2 * k * p + 1);
      mpz_class power;
      mpz_powm_ui(power.get_mpz_t(), mpz_class(2).get_mpz_t(), p, q.get_mpz_t());
      if (power == 1 && mpz_probab_prime_p(q.get_mpz_t(), 20) != 0) expected.push_back(q.get_str());
    }
    ASSERT_EQ(factors(p, 0, 2 * last * p + 2), expected) << p;
    with_factors += expected.empty() ? 0 : 1;
  }
}

TEST_P(TrialFactoring, LeavesOutCompositeDivisorsAndTakesTinyExponents) {
  // M179 has the factors 359 and 1433, which the sieve must spare, and so their product.
  EXPECT_THAT(factors(179, 0, 1 << 30), ElementsAre("359", "1433"));
  EXPECT_THAT(factors(2, 0, 100), ElementsAre("3"));
  EXPECT_THAT(factors(67, 1 << 28, u128{1} << 95), ElementsAre("761838257287"));
  EXPECT_THROW(factors(15, 0, 100), std::invalid_argument);
  EXPECT_THROW(factors(4294967311, 0, 100), std::invalid_argument);
  EXPECT_THROW(factors(179, 0, (u128{1} << 95) + 1), std::invalid_argument);
}

TEST_P(TrialFactoring, FindsFactorsOnBothSidesOfTheLimitOfDoubles) {
  // Of 76 and 80 bits.
  for (const auto& [p, digits] :
       {std::pair{193, "61654440233248340616559"}, std::pair{257, "1155685395246619182673033"}}) {
    EXPECT_THAT(factors(p, number(digits) - 1'000'000, number(digits) + 1'000'000), ElementsAre(digits));
  }
}

MODULI_ON_EVERY_BACKEND(TrialFactoring);

using detail::BarrettCandidate;
using detail::bit_length;

TEST(FactoringInDoubles, AgreesWithGmpOnCandidatesOfEverySize) {
  SeededRandom random;
  for (int round = 0; round < (long_run() ? 20'000'000 : 200'000); ++round) {
    // The errors are largest at the ends of the range.
    const int fewest = bit_length(BarrettCandidate::least);
    const int sizes[] = {fewest, BarrettCandidate::max_bits,
                         fewest + static_cast<int>(random() % (BarrettCandidate::max_bits - fewest))};
    const int bits = sizes[round % 3];
    const u128 gap =
        (u128{random()} << 64 | random()) >> (129 - bits + (round % 2 == 0 ? 0 : random() % (bits - 1)));
    const u128 q = (random() % 2 == 0 ? (u128{1} << (bits - 1)) + gap : (u128{1} << bits) - 1 - gap) | 1;
    const auto p =
        static_cast<std::uint32_t>(round % 101 == 0 ? UINT32_MAX : random() >> (32 + random() % 28));
    const detail::BarrettLadder ladder(p, std::max(q >> random() % 4, BarrettCandidate::least));

    const mpz_class modulus = oracle::big(q);
    mpz_class power;
    mpz_powm_ui(power.get_mpz_t(), mpz_class(2).get_mpz_t(), p, modulus.get_mpz_t());
    const std::uint64_t word = BarrettCandidate(q).power(ladder);
    bool agrees = false;
    for (int multiple = -2; multiple <= 1; ++multiple) {
      const mpz_class x = power + multiple * modulus;
      agrees |= 100 * abs(x) <= 101 * modulus && modulo(x, two_to(64)) == word;
    }
    ASSERT_TRUE(agrees) << "2^" << p << " modulo " << modulus;
  }
}

TEST(FactoringInDoubles, TellsPublishedFactorsFromTheirNeighbours) {
  for (const auto& [p, digits] : published) {
    const u128 q = number(digits);
    if (q < BarrettCandidate::least || bit_length(q) > BarrettCandidate::max_bits) continue;
    const detail::BarrettLadder ladder(p, q);
    EXPECT_TRUE(BarrettCandidate(q).may_divide(ladder)) << digits;
    EXPECT_FALSE(BarrettCandidate(q + 2 * p).may_divide(ladder)) << digits;
  }
}

}  // namespace
}  // namespace moduli::test
