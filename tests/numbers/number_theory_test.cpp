#include "moduli/number_theory.hpp"

#include "ntt/oracle.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

using oracle::big;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr u128 goldilocks = 0xFFFF'FFFF'0000'0001;

auto refuses(const std::string& part) {
  return testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(part));
}

bool gmp_says_prime(u128 n) { return mpz_probab_prime_p(big(n).get_mpz_t(), 30) != 0; }

u128 random_prime(SeededRandom& random, int bits) {
  for (;;) {
    const u128 candidate = (u128{random() | 1ULL << 63} << 64 | random()) >> (128 - bits);
    if (gmp_says_prime(candidate)) return candidate;
  }
}

void expect_factored(u128 n) {
  mpz_class product = 1;
  u128 last = 1;
  for (const auto& [prime, power] : factor(n)) {
    EXPECT_TRUE(prime > last && power > 0 && gmp_says_prime(prime)) << big(prime) << " in " << big(n);
    for (int i = 0; i < power; ++i) product *= big(prime);
    last = prime;
  }
  EXPECT_EQ(product, big(n));
}

TEST(ToString, MatchesGmp) {
  for (u128 power = 1; power <= ~u128{0} / 10; power *= 10) {
    for (const u128 n : {power - 1, power, 10 * power + 1, ~u128{0} / power}) {
      EXPECT_EQ(to_string(n), big(n).get_str());
    }
  }
}

TEST(Factor, SmallNumbersAndEdges) {
  EXPECT_THAT([] { factor(0); }, refuses("use 1 or more"));
  for (u128 n = 1; n < 3000; ++n) expect_factored(n);
  for (int bits = 20; bits <= 128; ++bits) {
    expect_factored(u128{1} << (bits - 1));
    expect_factored(~u128{0} >> (128 - bits));
  }
}

TEST(Factor, PowersAndProductsOfPrimesOfOneSize) {
  SeededRandom random;
  for (const int bits : {11, 12, 16, 21, 25, 26, 32, 33, 42, 60, 64}) {
    for (int round = 0; round < (long_run() ? 20 : 1); ++round) {
      const u128 base = random_prime(random, bits);
      u128 power = 1;
      u128 product = 1;
      for (int count = 0; count < 128 / bits; ++count) {
        expect_factored(power *= base);
        expect_factored(product *= random_prime(random, bits));
      }
    }
  }
}

TEST(PrimitiveRoot, IsTheLeastGenerator) {
  for (u128 p = 2; p < 1000; ++p) {
    if (!gmp_says_prime(p)) continue;
    const auto order = [p](u128 g) {
      u128 steps = 1;
      for (u128 x = g; x != 1; x = x * g % p) ++steps;
      return steps;
    };
    u128 least = 1;
    while (order(least) != p - 1) ++least;
    ASSERT_EQ(primitive_root(p), least) << big(p);
  }
  EXPECT_EQ(primitive_root(998'244'353), 3U);
  EXPECT_EQ(primitive_root(2'013'265'921), 31U);
  EXPECT_EQ(primitive_root(goldilocks), 7U);
}

TEST(PrimitiveRoot, WhereTheGroupHasTwoLargeFactors) {
  SeededRandom random;
  const u128 q = random_prime(random, 60);
  u128 r = 0;
  while (!gmp_says_prime(2 * q * r + 1)) r = random_prime(random, 60);
  const oracle::Field field{2 * q * r + 1};
  u128 least = 2;
  while (field.pow(least, q * r) == 1 || field.pow(least, 2 * q) == 1 || field.pow(least, 2 * r) == 1) {
    ++least;
  }
  EXPECT_EQ(primitive_root(field.p), least);
}

TEST(RootOfUnity, IsAPowerOfTheLeastGenerator) {
  EXPECT_EQ(root_of_unity(8, 17), 9U);
  EXPECT_EQ(root_of_unity(1, 2), 1U);
  for (const u128 n : {u128{1}, u128{15}, u128{1} << 32, goldilocks - 1}) {
    EXPECT_EQ(root_of_unity(n, goldilocks), oracle::Field{goldilocks}.pow(7, (goldilocks - 1) / n));
  }
}

TEST(RootOfUnity, ErrorsOfferWhatWorks) {
  EXPECT_THAT([] { primitive_root(15); }, refuses("15 is not prime: use a prime such as 13"));
  EXPECT_THAT([] { primitive_root(0); }, refuses("use a prime such as 2"));
  EXPECT_THAT([] { root_of_unity(8, 49); }, refuses("49 is not prime: use a prime such as 41"));
  EXPECT_THAT([] { root_of_unity(32, 17); }, refuses("such as 97, or an order that divides 16"));
  EXPECT_THAT([] { root_of_unity(0, 17); }, refuses("use 1 or more"));
  EXPECT_THAT([] { root_of_unity(~u128{0}, 17); }, refuses("no prime below 2^128"));
}

TEST(NttPrimes, AreTheLargestInOrder) {
  for (const int bits : {20, 30, 32, 50, 64, 65, 128}) {
    for (const u128 n : {1, 3, 1024}) {
      std::vector<u128> expected;
      for (u128 p = ((~u128{0} >> (128 - bits)) - 1) / (2 * n) * 2 * n + 1; expected.size() < 4; p -= 2 * n) {
        if (gmp_says_prime(p)) expected.push_back(p);
      }
      EXPECT_EQ(ntt_primes(bits, n, 4), expected) << bits << " bits, length " << big(n);
    }
  }
  EXPECT_THAT(ntt_primes(2, 1, 1), ElementsAre(3));
  EXPECT_THAT(ntt_primes(64, u128{1} << 31, 1), ElementsAre(goldilocks));
  EXPECT_THAT(ntt_primes(50, 8, 0), IsEmpty());
}

TEST(NttPrimes, RefuseWhatDoesNotExist) {
  EXPECT_THAT([] { ntt_primes(5, 8, 2); }, refuses("is 1, not 2: use more bits"));
  EXPECT_THAT([] { ntt_primes(20, u128{1} << 100, 1); }, refuses("is 0, not 1"));
  EXPECT_THAT([] { ntt_primes(129, 8, 1); }, refuses("use 2 to 128"));
  EXPECT_THAT([] { ntt_primes(1, 8, 1); }, refuses("use 2 to 128"));
  EXPECT_THAT([] { ntt_primes(50, 0, 1); }, refuses("use 1 to"));
  EXPECT_THAT([] { ntt_primes(50, u128{1} << 127, 1); }, refuses("use 1 to"));
  EXPECT_THAT([] { ntt_primes(50, 8, max_ntt_primes + 1); }, refuses("at most 1000000"));
}

TEST(Order, MatchesCounting) {
  for (unsigned m = 1; m < 200; ++m) {
    for (unsigned a = 0; a < m; ++a) {
      unsigned count = 1;
      for (unsigned power = a; power != 1 % m && count < m; power = power * a % m) ++count;
      if (count < m || m == 1) {
        ASSERT_EQ(order(a, m), count) << a << " modulo " << m;
      } else {
        ASSERT_THROW(order(a, m), std::domain_error) << a << " modulo " << m;
      }
    }
  }
  EXPECT_EQ(order(2, goldilocks), 192);
  EXPECT_EQ(order(5, Modulus<u128>::power_of_two(128)), u128{1} << 126);
}

template <class Argument>
concept Factors = requires(Argument argument) {
  factor(argument);
};
static_assert(Factors<short> && !Factors<double>);

TEST(Arguments, AreNeverWrappedAround) {
  EXPECT_THROW(factor(-6), std::invalid_argument);
  EXPECT_THROW(primitive_root(-159), std::invalid_argument);
  EXPECT_THROW(ntt_primes(30, 8, (u128{1} << 64) + 1), std::invalid_argument);
  EXPECT_EQ(to_string(i128{-5}), "-5");
}

}  // namespace
}  // namespace moduli::test
