// The guard around doubles.
#include <gmock/gmock.h>

#include <bit>

#include "mersenne/residue.hpp"
#include "moduli/core/weighted/doubles.hpp"
#include "support/backends.hpp"
#include "support/seed.hpp"

namespace moduli::detail {
namespace {

using mersenne::Engine;
using mersenne::Length;

class OnDoubles : public test::BackendTest {
 protected:
  OnDoubles() { numbers_.seed(random_()); }

  static Length length_of(std::uint32_t words) {
    const std::vector<Length> all = lengths(device(), Engine::doubles);
    return *std::find_if(all.begin(), all.end(),
                         [words](const Length& length) { return length.words == words; });
  }

  // Of the lengths in (2^low, 2^high].
  void check_lengths(int low, int high) {
    if (high > 18 && !test::long_run()) GTEST_SKIP() << "needs ./test --long";
    for (const Length& length : lengths(device(), Engine::doubles)) {
      if (length.words <= 1U << low || length.words > 1U << high) continue;
      for (const std::uint32_t p : {length.smallest_exponent, length.largest_exponent}) {
        const auto engine = make_engine(p, {device(), length.words, Engine::doubles});
        mpz_class x = numbers_.get_z_bits(p);
        set(*engine, x);
        engine->square(2, -2);
        for (int i = 0; i < 2; ++i) {
          x = x * x - 2;
          x = ((x & mersenne_number(p)) + (x >> p)) % mersenne_number(p);
        }
        EXPECT_TRUE(get(*engine) == x) << p;
        EXPECT_EQ(engine->words(), length.words) << p;
        // A full length is neither near the limit nor wasteful.
        if (p == length.largest_exponent && p != mersenne::max_exponent) {
          EXPECT_THAT(engine->roundoff(), testing::AllOf(testing::Gt(0.05), testing::Lt(0.37))) << p;
        }
      }
    }
  }

  test::SeededRandom random_;
  gmp_randclass numbers_{gmp_randinit_default};
};
MODULI_ON_EVERY_BACKEND(OnDoubles);

TEST_P(OnDoubles, EveryLengthTo2To18) { check_lengths(0, 18); }
TEST_P(OnDoubles, EveryLengthTo2To23) { check_lengths(18, 23); }
TEST_P(OnDoubles, EveryLongerLength) { check_lengths(23, 31); }

TEST_P(OnDoubles, NoLengthIsMuchAboveTheOneBefore) {
  std::uint32_t covered = 80'000;
  for (const Length& length : lengths(device(), Engine::doubles)) {
    if (length.largest_exponent < covered) continue;
    EXPECT_LE(length.smallest_exponent, covered);
    EXPECT_LT(length.largest_exponent, 1.15 * covered);
    covered = length.largest_exponent;
  }
  EXPECT_EQ(covered, mersenne::max_exponent);
}

TEST_P(OnDoubles, TakesALongerLengthAndKeepsItsOperands) {
  const Length length = length_of(16384);
  const std::uint32_t p = length.largest_exponent;
  const mpz_class number = mersenne_number(p);
  const auto engine = make_engine(p, {device(), length.words, Engine::doubles});
  engine->reserve({2, 2});
  const mpz_class operand = numbers_.get_z_bits(p);
  set(*engine, operand);
  engine->save(1);
  engine->keep(1);
  mpz_class x = numbers_.get_z_bits(p);
  set(*engine, x);
  // This length has no room for tripling.
  engine->run(std::array{Step{}, Step{.tripled = true}, Step{.by = 1}});
  EXPECT_TRUE(get(*engine) == 3 * x * x * x * x * operand % number);
  EXPECT_EQ(engine->length().engine, Engine::doubles);
  EXPECT_GT(engine->words(), length.words);
  engine->load(1);
  EXPECT_TRUE(get(*engine) == operand);
}

// With signs in Thue and Morse's order, a few words of the square are large, and wrong, while the rest look
// sound.
TEST_P(OnDoubles, NoticesAFewLargeWords) {
  for (const auto& [p, words, digit] :
       {std::array{43151U, 2048U, 458670U}, {85451, 4096, 314173}, {38231, 1792, 617432}}) {
    mpz_class x = mersenne_number(p);
    for (std::uint32_t j = 0; j < words; ++j) {
      const mpz_class term = mpz_class(digit) << (j * p + words - 1) / words;
      x += (std::popcount(j) % 2 == 0 ? -1 : 1) * term;
    }
    x %= mersenne_number(p);
    const auto engine = make_engine(p, {device(), words, Engine::doubles});
    set(*engine, x);
    engine->square(1);
    EXPECT_TRUE(get(*engine) == x * x % mersenne_number(p)) << p;
  }
}

// The words that take a carry unreduced then grow from step to step.
TEST_P(OnDoubles, IsExactOnEqualDigitsOfFewBits) {
  for (const auto& [p, words, digit, steps] :
       {std::array{57344U, 7168U, 121U, 40U}, {57344, 7168, 45, 5}, {10752, 1536, 58, 7}}) {
    mpz_class x = digit * (mersenne_number(p) / mersenne_number(p / words));
    const auto engine = make_engine(p, {device(), words, Engine::doubles});
    set(*engine, x);
    engine->square(steps);
    for (std::uint32_t i = 0; i < steps; ++i) x = x * x % mersenne_number(p);
    EXPECT_TRUE(get(*engine) == x) << p << ' ' << digit;
  }
}

// In a palindrome's square one word stands far above the rest, where its own rounding does not show.
TEST_P(OnDoubles, IsExactOnPalindromesAndOnEqualDigits) {
  const std::uint32_t words = 8192;
  for (const std::uint32_t bits : {17, 18, 19, 20}) {
    const std::uint32_t p = bits * words;
    for (const bool equal : {false, true}) {
      std::vector<std::int64_t> digits(words);
      for (std::uint32_t i = 0; i < words / 2; ++i) {
        const std::int64_t half = std::int64_t{1} << (bits - 1);
        digits[i] = digits[words - 1 - i] =
            equal ? half - 1 : static_cast<std::int64_t>(random_() % (2 * half)) - half;
      }
      mpz_class x;
      for (const std::int64_t digit : digits) x = (x << bits) + digit;
      if (x < 0) x += mersenne_number(p);
      const auto engine = make_engine(p, {device(), words, Engine::doubles});
      set(*engine, x);
      engine->square(1);
      EXPECT_TRUE(get(*engine) == x * x % mersenne_number(p)) << bits;
      if (bits == 20 && equal) {
        EXPECT_NE(engine->words(), words);
      }
    }
  }
}

}  // namespace
}  // namespace moduli::detail
