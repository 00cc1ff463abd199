#include "moduli/core/prime.hpp"

#include <numeric>

#include "ntt/oracle.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

bool gmp_says_prime(u128 n) { return mpz_probab_prime_p(oracle::big(n).get_mpz_t(), 30) != 0; }

TEST(IsPrime, MatchesASieve) {
  const std::size_t limit = long_run() ? 200'000'000 : 2'000'000;
  std::vector<bool> composite(limit);
  for (std::size_t n = 2; n < limit; ++n) {
    ASSERT_EQ(is_prime(n), !composite[n]) << n;
    if (composite[n]) continue;
    for (std::size_t multiple = n * n; multiple < limit; multiple += n) composite[multiple] = true;
  }
}

TEST(IsPrime, IsFalseBelowTwo) {
  for (const int n : {1, 0, -1, -2, -59}) EXPECT_FALSE(is_prime(n)) << n;
}

TEST(IsPrime, MatchesGmpAroundEachPowerOfTwo) {
  for (int bits = 10; bits <= 128; ++bits) {
    for (int offset = -300; offset <= 300; ++offset) {
      const u128 n = (u128{2} << (bits - 1)) + offset;
      ASSERT_EQ(is_prime(n), gmp_says_prime(n)) << oracle::big(n);
    }
  }
}

TEST(IsPrime, RejectsStrongPseudoprimesToBaseTwo) {
  // The squares of the Wieferich primes; the least to fool the first 4, 9, 12 and 13 prime bases; F5, F6,
  // M67.
  for (const char* text :
       {"1194649", "12327121", "3215031751", "3825123056546413051", "318665857834031151167461",
        "3317044064679887385961981", "4294967297", "18446744073709551617", "147573952589676412927"}) {
    const u128 n = oracle::number(text);
    EXPECT_TRUE(detail::is_strong_probable_prime_to_base_2(Modulus(n))) << text;
    EXPECT_FALSE(is_prime(n)) << text;
  }
}

// The proof below 2^64 is for this very test, so it must err on exactly the published numbers.
TEST(IsPrime, HasThePublishedLucasPseudoprimes) {
  std::vector<std::uint64_t> found;
  for (std::uint64_t n = 901; n < 100'000; n += 2) {
    if (std::gcd(n, 210) != 1) continue;
    const bool passes = detail::is_extra_strong_lucas_probable_prime(Modulus(n), detail::lucas_parameter(n));
    if (passes != gmp_says_prime(n)) found.push_back(n);
  }
  // OEIS A217719.
  EXPECT_THAT(found, testing::ElementsAre(989, 3239, 5777, 10877, 27971, 29681, 30739, 31631, 39059, 72389,
                                          73919, 75077));
}

}  // namespace
}  // namespace moduli::test
