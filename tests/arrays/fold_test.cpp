#include "support/backends.hpp"
#include "support/numbers.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

using std::size_t;
using testing::HasSubstr;

class Fold : public BackendTest {
 protected:
  /// Over the middle axis, with the moduli along the last.
  void check(size_t outer, size_t terms, size_t inner, const Bigs& m) {
    SCOPED_TRACE(to_string(Shape{outer, terms, inner}) + " modulo " + m.front().get_str());
    const Element word = narrowest_for(m.front());
    const Element type{word.bytes, random() % 2 == 0};
    Bigs a = Numbers(mixed_values(random, outer * terms * inner, m.front()), type, Device::cpu()).values();
    Bigs sums(outer * inner, 0);
    Bigs products(outer * inner, 1);
    for (size_t i = 0; i < a.size(); ++i) {
      const size_t place = i / (terms * inner) * inner + i % inner;
      const mpz_class& modulus = m[i % inner % m.size()];
      if (gcd(a[i], modulus) != 1) a[i] = 1;  // Or every product would be 0.
      sums[place] = modulo(sums[place] + a[i], modulus);
      products[place] = modulo(products[place] * a[i], modulus);
    }
    const Numbers x(a, type, {outer, terms, inner}, device()), out(sums, word, {outer, 1, inner}, device()),
        many(m, word, device());
    const Moduli moduli = m.size() == 1 ? Moduli(modulus_of(m.front())) : Moduli(many.view());
    prod(x.view(), out.view(), moduli);
    ASSERT_TRUE(equal(out.values(), products));
    sum(x.view(), out.view(), moduli);
    ASSERT_TRUE(equal(out.values(), sums));
  }

  SeededRandom random;
};

TEST_P(Fold, MatchesGmpAtEveryEdgeOfModulus) {
  for (const mpz_class& m : edge_moduli()) {
    check(2, 300, 1, {m});
    check(1, 5, 150, {m});
  }
}

TEST_P(Fold, TakesEveryBalanceOfTermsAndOutputs) {
  for (const auto& [outer, terms, inner] : {std::array<size_t, 3>{1, 1, 1},
                                            {2, 0, 3},
                                            {700, 3, 1},
                                            {40, 65, 2},
                                            {1, 150'001, 1},
                                            {1, 3000, 50},
                                            {3, 9, 1100}}) {
    check(outer, terms, inner, {two_to(61) - 1});
    Bigs moduli(inner, two_to(32) - 1);
    for (size_t i = 1; i < inner; ++i) moduli[i] = 2 + random() % 100'000;
    check(outer, terms, inner, moduli);
  }
}

TEST_P(Fold, JoinsResiduesWhoseModuliMayShareFactors) {
  for (const Bigs& m : std::vector<Bigs>{{7},
                                         {3, 5, 7},
                                         {4, 6, 1, 10, 4},
                                         {two_to(32), two_to(32) - 1},
                                         {two_to(64), two_to(64) - 1},
                                         {two_to(128), 16, two_to(128)},
                                         {2, two_to(128)},
                                         {two_to(40) + 1, two_to(41), two_to(40) - 1}}) {
    mpz_class all = 1;
    std::vector<AnyModulus> moduli;
    for (const mpz_class& one : m) {
      all = lcm(all, one);
      moduli.push_back(modulus_of(one));
    }
    Bigs x = mixed_values(random, 200, all);
    Bigs residues;
    for (mpz_class& value : x) value = modulo(value, all);
    for (const mpz_class& one : m) {
      for (const mpz_class& value : x) residues.push_back(value % one);
    }
    const Numbers out(Bigs(200), narrowest_for(all), device());
    crt(Numbers(residues, narrowest_for(std::ranges::max(m)), device()).view(), moduli, out.view());
    ASSERT_TRUE(equal(out.values(), x)) << all;
  }
}

TEST_P(Fold, RefusesResiduesThatDisagree) {
  const Numbers residues({1, 2, 3, -1, 4, 6}, Element::of<int>(), {2, 3}, device()),
      out({7, 7, 7}, Element::of<u128>(), device());
  EXPECT_THAT(
      [&] {
        crt(residues.view(), {4, 6}, out.view());
      },
      testing::ThrowsMessage<std::domain_error>(HasSubstr("at element 2: residues 0 and 1 differ modulo 2")));
  EXPECT_THAT(oracle::refusal([&] {
                crt(residues.view(), {u128{1} << 127, 3}, out.view());
              }),
              HasSubstr("above 2^128"));
  EXPECT_THAT(oracle::refusal([&] {
                crt(residues.view(), {3, 5, 7}, out.view());
              }),
              HasSubstr("each of the 3 moduli"));
  EXPECT_TRUE(equal(out.values(), {7, 7, 7}));
}

MODULI_ON_EVERY_BACKEND(Fold);

}  // namespace
}  // namespace moduli::test
