// Every kind of step, against GMP.
#include <gmock/gmock.h>

#include "mersenne/residue.hpp"
#include "support/backends.hpp"
#include "support/seed.hpp"

namespace moduli::detail {
namespace {

class Engine : public test::BackendTest {};
MODULI_ON_EVERY_BACKEND(Engine);

mpz_class modulo(mpz_class x, const mpz_class& number) {
  mpz_mod(x.get_mpz_t(), x.get_mpz_t(), number.get_mpz_t());
  return x;
}

Step random_step(std::mt19937_64& random, std::uint32_t p, bool may_multiply) {
  Step step;
  if (may_multiply && random() % 4 != 0) step.by = static_cast<int>(random() % 3);
  if (step.by != Step::none && random() % 2 == 0) step.minus = (step.by + 1) % 3;
  step.tripled = step.minus == Step::none && random() % 2 == 0;
  step.addend = static_cast<int>(random() % 3) - 1;
  step.addend_bit = random() % 4 == 0 ? p - 1 : random() % p;
  return step;
}

TEST_P(Engine, RunsRandomSteps) {
  test::SeededRandom random;
  gmp_randclass numbers(gmp_randinit_default);
  numbers.seed(random());
  constexpr std::array exponents = {2U, 61U, 64U, 127U, 1279U, 4423U, 11213U, 44497U, 216091U, 756839U};
  for (std::size_t turn = 0; turn < 2 * exponents.size(); ++turn) {
    const std::uint32_t p = exponents.at(turn / 2);
    const mersenne::Engine kind = turn % 2 == 0 ? mersenne::Engine::exact : mersenne::Engine::doubles;
    const mpz_class number = mersenne_number(p);
    const auto engine = engine_for(p, {device(), kind}, 0, {3, 2}, Steps::scaled);
    mpz_class operands[3];
    for (int i = 0; i < 3; ++i) {
      set(*engine, operands[i] = numbers.get_z_range(number));
      engine->keep(i);
    }
    const mpz_class saved = numbers.get_z_range(number);
    set(*engine, saved);
    engine->save(1);
    mpz_class x = saved;
    for (int round = 0; round < 3; ++round) {
      std::vector<Step> steps(round == 0 && p < 100'000 ? 60 : 4);
      for (std::size_t i = 0; i < steps.size(); ++i) {
        // Long runs of squarings too, which a GPU replays.
        const Step& step = steps[i] = random_step(random, p, i % 40 < 4);
        const mpz_class by = step.by == Step::none ? x : operands[step.by];
        x *= step.minus == Step::none ? by : by - operands[step.minus];
        x = modulo(x * (step.tripled ? 3 : 1) + (mpz_class(step.addend) << step.addend_bit), number);
      }
      engine->run(steps);
      ASSERT_TRUE(get(*engine) == x) << p << " in round " << round;
    }
    engine->load(1);
    EXPECT_TRUE(get(*engine) == saved) << p;
  }
}

// Every balanced digit at its largest gives the largest words, and tripling them needs a longer length.
TEST_P(Engine, TriplesTheLargestSquaresExactly) {
  for (const mersenne::Length& length : mersenne::lengths(device())) {
    if (length.words < 1024 || length.words > 4096) continue;
    for (std::uint32_t p = length.largest_exponent; p > length.largest_exponent - length.words;
         p -= length.words / 8) {
      const auto engine =
          make_engine(p, {.device = device(), .engine = mersenne::Engine::exact}, Steps::scaled);
      const std::uint64_t words = engine->words();
      mpz_class x = mersenne_number(p);
      for (std::uint64_t word = 1; word <= words; ++word)
        mpz_clrbit(x.get_mpz_t(), (word * p + words - 1) / words - 1);
      set(*engine, x);
      engine->run(std::array{Step{.tripled = true}});
      ASSERT_TRUE(get(*engine) == 3 * x * x % mersenne_number(p)) << p;
    }
  }
}

}  // namespace
}  // namespace moduli::detail
