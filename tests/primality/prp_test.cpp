#include <gmock/gmock.h>
#include <gmpxx.h>

#include "moduli/core/prime.hpp"
#include "moduli/mersenne.hpp"
#include "support/backends.hpp"

namespace moduli::mersenne {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

void expect_fermat_residue(const TestResult& result) {
  const mpz_class number = (mpz_class(1) << result.exponent) - 1;
  mpz_class power;
  mpz_powm(power.get_mpz_t(), mpz_class(3).get_mpz_t(), mpz_class(number - 1).get_mpz_t(),
           number.get_mpz_t());
  EXPECT_EQ(result.status, power == 1 ? Status::probable_prime : Status::composite) << result.exponent;
  EXPECT_EQ(result.res64, power.get_ui()) << result.exponent;
  for (int i = 0; i < 32; ++i)
    EXPECT_EQ(result.res2048[i], mpz_getlimbn(power.get_mpz_t(), i)) << result.exponent;
  EXPECT_EQ(result.iterations, result.exponent);
  EXPECT_EQ(result.errors, 0);
}

class Prp : public test::BackendTest {};
MODULI_ON_EVERY_BACKEND(Prp);

TEST_P(Prp, GivesFermatsResidue) {
  for (const std::uint32_t p : {4099, 4253, 10007, 11213})
    expect_fermat_residue(prp(p, {.device = device()}));
}

// Computed with GMP.
TEST_P(Prp, StopsWhereAsked) {
  const TestResult result = prp(216091, {.device = device(), .iterations = 100});
  EXPECT_EQ(result.status, Status::partial);
  EXPECT_EQ(result.res64, 0xca7e8d5fca3ba534);
}

TEST(PrpTest, GivesFermatsResidueForEverySmallExponent) {
  for (std::uint32_t p = 3; p < 700; ++p) {
    if (is_prime(p)) expect_fermat_residue(prp(p));
  }
  EXPECT_EQ(prp(2).status, Status::prime);
  EXPECT_THAT(prp(121).factors, ElementsAre("23", "89"));
}

TEST(PrpTest, JudgesCofactorsAsGmpDoes) {
  int primes = 0;
  for (std::uint32_t p = 31; p < 1100; ++p) {
    if (!is_prime(p)) continue;
    mpz_class cofactor = (mpz_class(1) << p) - 1;
    TestOptions options;
    for (std::uint64_t q = 2 * p + 1; q < 20'000'000; q += std::uint64_t{2} * p) {
      if (mpz_divisible_ui_p(cofactor.get_mpz_t(), q) == 0 || cofactor == q) continue;
      cofactor /= q;
      options.known_factors.push_back(std::to_string(q));
    }
    if (options.known_factors.empty()) continue;
    const bool prime = mpz_probab_prime_p(cofactor.get_mpz_t(), 24) != 0;
    const TestResult result = prp(p, options);
    EXPECT_EQ(result.status, prime ? Status::probable_prime : Status::composite) << p;
    EXPECT_EQ(result.res64, prp(p).res64) << p;
    primes += prime ? 1 : 0;
  }
  EXPECT_GT(primes, 5);
}

TEST(PrpTest, RefusesWrongKnownFactors) {
  const auto with = [](std::uint32_t p, const std::vector<std::string>& factors) {
    return [=] { prp(p, {.known_factors = factors}); };
  };
  EXPECT_THAT(with(11, {"29"}), ThrowsMessage<std::invalid_argument>(HasSubstr("does not divide")));
  EXPECT_THAT(with(11, {"23", "23"}), ThrowsMessage<std::invalid_argument>(HasSubstr("twice")));
  EXPECT_THAT(with(11, {"23", "89"}), ThrowsMessage<std::invalid_argument>(HasSubstr("all of")));
  EXPECT_THAT(with(11, {"2 3"}), ThrowsMessage<std::invalid_argument>(HasSubstr("decimal")));
  EXPECT_THAT(with(22, {"23"}), ThrowsMessage<std::invalid_argument>(HasSubstr("prime exponent")));
}

}  // namespace
}  // namespace moduli::mersenne
