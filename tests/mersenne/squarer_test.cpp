#include <gmock/gmock.h>
#include <gmpxx.h>

#include <bit>
#include <cstdint>
#include <vector>

#include "moduli/mersenne.hpp"
#include "support/backends.hpp"
#include "support/seed.hpp"

namespace moduli::mersenne {
namespace {

using Limbs = std::vector<std::uint64_t>;
using testing::HasSubstr;
using testing::ThrowsMessage;

Limbs zero(std::uint32_t p) { return Limbs((std::size_t{p} + 63) / 64); }

Limbs below_power(Limbs limbs, std::uint32_t p) {
  if (p % 64 != 0) limbs.back() &= (std::uint64_t{1} << p % 64) - 1;
  return limbs;
}

Limbs all_ones(std::uint32_t p) { return below_power(Limbs(zero(p).size(), ~std::uint64_t{0}), p); }

Limbs random_residue(std::uint32_t p, std::mt19937_64& random) {
  Limbs limbs = zero(p);
  std::ranges::generate(limbs, std::ref(random));
  return below_power(std::move(limbs), p);
}

// Every balanced digit as large as it can be: positive in the first `positive` words, negative in the rest.
// All positive gives the largest word that a square can have, and half of them the most negative.
Limbs extreme_residue(std::uint32_t p, std::uint64_t words, std::uint64_t positive) {
  Limbs limbs = all_ones(p);
  const auto start = [&](std::uint64_t word) { return (word * p + words - 1) / words; };
  const auto clear = [&](std::uint64_t bit) { limbs[bit / 64] &= ~(std::uint64_t{1} << bit % 64); };
  for (std::uint64_t word = 0; word < words; ++word) {
    // 011..1, which with a carry from below is the most negative digit, and starts the next carry.
    if (word != positive) clear(start(word + 1) - 1);
    for (std::uint64_t bit = start(word); word == positive && bit + 1 < start(word + 1); ++bit) clear(bit);
  }
  return limbs;
}

Limbs squared_by_gmp(const Limbs& start, std::uint32_t p, int count, int addend) {
  mpz_class x;
  mpz_import(x.get_mpz_t(), start.size(), -1, 8, 0, 0, start.data());
  const mpz_class modulus = (mpz_class(1) << p) - 1;
  for (int i = 0; i < count; ++i) {
    x *= x;
    x = (x & modulus) + (x >> p) + addend;
    x %= modulus;
  }
  x = (x + modulus) % modulus;
  Limbs limbs = zero(p);
  mpz_export(limbs.data(), nullptr, -1, 8, 0, 0, x.get_mpz_t());
  return limbs;
}

testing::AssertionResult squares_as_gmp_does(Squarer& squarer, std::uint32_t p, const Limbs& start, int count,
                                             int addend) {
  squarer.set(start);
  squarer.square(count, addend);
  const Limbs actual = squarer.get();
  const Limbs expected = squared_by_gmp(start, p, count, addend);
  if (actual == expected) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "p = " << p << " in " << squarer.words()
                                     << " words differs from limb "
                                     << std::ranges::mismatch(actual, expected).in1 - actual.begin();
}

class Squaring : public test::BackendTest {
 protected:
  // The lengths in (2^low, 2^high], at both ends of their range.
  static void check_lengths(int low, int high) {
    if (high > 20 && !test::long_run()) GTEST_SKIP() << "needs ./test --long";
    test::SeededRandom random;
    int checked = 0;
    for (const Length& length : lengths(device())) {
      if (length.words <= 1U << low || length.words > 1U << high) continue;
      for (const std::uint32_t p : {length.smallest_exponent, length.largest_exponent}) {
        Squarer squarer(p, {.device = device(), .words = length.words});
        EXPECT_TRUE(squares_as_gmp_does(squarer, p, random_residue(p, random), 1, -2));
        EXPECT_TRUE(squares_as_gmp_does(squarer, p, extreme_residue(p, length.words, length.words), 2, -2));
        EXPECT_TRUE(
            squares_as_gmp_does(squarer, p, extreme_residue(p, length.words, length.words / 2), 1, 0));
      }
      ++checked;
    }
    EXPECT_GT(checked, 0);
  }
};
MODULI_ON_EVERY_BACKEND(Squaring);

TEST_P(Squaring, EveryLengthTo2To15) { check_lengths(0, 15); }
TEST_P(Squaring, EveryLengthTo2To20) { check_lengths(15, 20); }
TEST_P(Squaring, EveryLengthTo2To23) { check_lengths(20, 23); }
TEST_P(Squaring, EveryLengthTo2To24) { check_lengths(23, 24); }
TEST_P(Squaring, EveryLengthTo2To25) { check_lengths(24, 25); }
TEST_P(Squaring, EveryLongerLength) { check_lengths(25, 31); }

TEST_P(Squaring, DefaultLengthsOnRandomExponents) {
  test::SeededRandom random;
  for (int i = 0; i < 60; ++i) {
    const std::uint32_t p = 2 + random() % (4U << i % 18);
    Squarer squarer(p, {.device = device()});
    const auto addend = static_cast<std::int32_t>(random());
    EXPECT_TRUE(squares_as_gmp_does(squarer, p, random_residue(p, random), 1 + i % 40, addend));
  }
}

TEST_P(Squaring, CarriesAndBorrowsGoAllTheWayRound) {
  for (const std::uint32_t p : {2U, 3U, 63U, 64U, 65U, 128U, 3583U, 3584U, 32000U, 100'003U, 1U << 20}) {
    Squarer squarer(p, {.device = device()});
    EXPECT_EQ(squarer.get(), zero(p));
    Limbs minus_one = all_ones(p);
    minus_one[0] -= 1;
    for (const Limbs& start : {zero(p), Limbs{1}, minus_one, all_ones(p)}) {
      EXPECT_TRUE(squares_as_gmp_does(squarer, p, start, 0, 0));
      for (const int addend : {-2, -1, 0, 1, INT32_MIN, INT32_MAX}) {
        EXPECT_TRUE(squares_as_gmp_does(squarer, p, start, 1, addend));
      }
    }
  }
}

TEST_P(Squaring, RunsMayBeOfAnyLength) {
  constexpr std::uint32_t p = 700'001;
  test::SeededRandom random;
  const Limbs start = random_residue(p, random);
  Squarer squarer(p, {.device = device()});
  squarer.set(start);
  for (const int count : {1, 0, 2, 15, 16, 17, 33}) squarer.square(count, -2);
  squarer.square(20, 3);
  EXPECT_EQ(squarer.get(), squared_by_gmp(squared_by_gmp(start, p, 84, -2), p, 20, 3));
}

TEST_P(Squaring, LengthsCoverEveryExponent) {
  const std::vector<Length> all = lengths(device());
  std::uint32_t covered = all.front().largest_exponent;
  for (const Length& length : all) {
    EXPECT_LE(length.smallest_exponent, covered + 1) << length.words;
    covered = std::max(covered, length.largest_exponent);
  }
  EXPECT_EQ(covered, max_exponent);
}

TEST(Squarer, RefusesWhatItCannotHold) {
  const auto out_of_range = ThrowsMessage<std::invalid_argument>(HasSubstr("from 2 to 2^31"));
  EXPECT_THAT([] { return Squarer(1); }, out_of_range);
  EXPECT_THAT([] { return Squarer(std::uint64_t{max_exponent} + 1); }, out_of_range);
  EXPECT_THAT([] { return Squarer((std::uint64_t{1} << 32) + 127); }, out_of_range);
  EXPECT_THAT([] { return Squarer(1'000'003, {.words = 16384}); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("no transform of 16384 words")));
  EXPECT_THAT([] { return Squarer(127, {.device = Device::cuda(99)}); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("use cpu")));

  Squarer squarer(61);
  squarer.set(Limbs{5, 0, 0});
  for (const Limbs& too_large : {Limbs{std::uint64_t{1} << 61}, Limbs{0, 0, 1}}) {
    EXPECT_THAT([&] { squarer.set(too_large); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("below 2^61")));
  }
  EXPECT_EQ(squarer.get(), Limbs{5});
}

}  // namespace
}  // namespace moduli::mersenne
