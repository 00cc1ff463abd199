#include "support/backends.hpp"
#include "support/numbers.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

using std::size_t;
using std::uint64_t;
using testing::HasSubstr;
using testing::ThrowsMessage;

mpz_class power(const mpz_class& a, const mpz_class& e, const mpz_class& m) {
  mpz_class result;
  if (m > 1) mpz_powm(result.get_mpz_t(), a.get_mpz_t(), e.get_mpz_t(), m.get_mpz_t());
  return result;
}

mpz_class prime_below(const mpz_class& limit, const mpz_class& step = 1) {
  mpz_class p = (limit - 2) / step * step + 1;
  while (mpz_probab_prime_p(p.get_mpz_t(), 30) == 0) p -= step;
  return p;
}

class Elementwise : public BackendTest {
 protected:
  template <class Function>
  static Bigs each(size_t count, const Function& function) {
    Bigs values(count);
    for (size_t i = 0; i < count; ++i) values[i] = function(i);
    return values;
  }

  Bigs units(size_t count, const mpz_class& m, Element type) {
    Bigs values = Numbers(mixed_values(random, count, m), type, Device::cpu()).values();
    for (mpz_class& x : values) x = gcd(x, m) == 1 ? x : 1;
    return values;
  }

  /// The output's type for a modulus, and the operands' types to try with it.
  static std::vector<std::pair<Element, Element>> types_for(const mpz_class& m) {
    const Element word = narrowest_for(m);
    const Element wider{std::max<std::uint8_t>(word.bytes, 8), false};
    return {{word, word},   {word, {word.bytes, true}}, {wider, {wider.bytes, true}},
            {wider, wider}, {word, {16, true}},         {wider, {2, true}}};
  }

  SeededRandom random;
};

TEST_P(Elementwise, MatchesGmpForEveryTypeAndEdgeOfModulus) {
  for (const mpz_class& m : edge_moduli()) {
    for (const auto& [word, type] : types_for(m)) {
      SCOPED_TRACE(m.get_str() + ", bytes " + std::to_string(type.bytes) +
                   (type.is_signed ? ", signed" : ""));
      const size_t n = 250 + random() % 100;
      const auto operand = [&, type = type] {
        return Numbers(mixed_values(random, n, m), type, device(), 1 + static_cast<int>(random() % 4 / 3));
      };
      const Numbers x = operand(), y = operand(), z = operand(), out(Bigs(n), word, device());
      const Bigs a = x.values(), b = y.values(), c = z.values();
      const auto holds = [&](const std::function<mpz_class(size_t)>& formula) {
        return equal(out.values(), each(n, [&](size_t i) { return modulo(formula(i), m); }));
      };
      mod(x.view(), out.view(), modulus_of(m));
      ASSERT_TRUE(holds([&](size_t i) { return a[i]; }));
      addmod(x.view(), y.view(), out.view(), modulus_of(m));
      ASSERT_TRUE(holds([&](size_t i) { return a[i] + b[i]; }));
      submod(x.view(), y.view(), out.view(), modulus_of(m));
      ASSERT_TRUE(holds([&](size_t i) { return a[i] - b[i]; }));
      mulmod(x.view(), y.view(), out.view(), modulus_of(m));
      ASSERT_TRUE(holds([&](size_t i) { return a[i] * b[i]; }));
      mul_add(x.view(), -7, z.view(), out.view(), modulus_of(m));
      ASSERT_TRUE(holds([&](size_t i) -> mpz_class { return a[i] * -7 + c[i]; }));

      const Bigs u = units(n, m, type);
      const Numbers invertible(u, type, device());
      invmod(invertible.view(), out.view(), modulus_of(m));
      ASSERT_TRUE(holds([&](size_t i) { return power(u[i], -1, m); }));
      powmod(type.is_signed ? invertible.view() : x.view(), y.view(), out.view(), modulus_of(m));
      ASSERT_TRUE(holds([&, type = type](size_t i) { return power(type.is_signed ? u[i] : a[i], b[i], m); }));
    }
  }
}

// The quotients that are hardest to round are those of remainders near m / 2.
TEST_P(Elementwise, MultipliesWhereRemaindersAreNearHalfTheModulus) {
  for (const mpz_class& m :
       {prime_below(two_to(50)), prime_below(two_to(64) - two_to(48)), prime_below(two_to(64))}) {
    constexpr size_t n = 4096;
    const Bigs b = each(n, [&](size_t i) -> mpz_class {
      return (1 + random_below(random, (m >> 32) - 1)) << 32 | (i % 2 == 0 ? 0 : random() >> 32);
    });
    const Bigs a = each(n, [&](size_t i) {
      return modulo(
          (m / 2 + static_cast<int>(random() % 9) - 4) * power(i % 4 < 2 ? b[i] : b[i] >> 32, -1, m), m);
    });
    const Numbers x(a, Element::of<uint64_t>(), device()), y(b, Element::of<uint64_t>(), device());
    mulmod(x.view(), y.view(), x.view(), modulus_of(m));
    ASSERT_TRUE(equal(x.values(), each(n, [&](size_t i) { return modulo(a[i] * b[i], m); }))) << m;
  }
}

TEST_P(Elementwise, TakesAModulusForEachRowColumnOrElement) {
  for (const int bits : {8, 32, 50, 63, 64, 128}) {
    for (const Shape& sizes : {Shape{3, 1}, Shape{200}, Shape{3, 200}}) {
      const Element type = narrowest_for(two_to(bits));
      const Bigs m = each(sizes.size(), [&](size_t i) -> mpz_class {
        return i == 1 ? mpz_class(two_to(bits) - 1)
                      : 1 + random_below(random, two_to(1 + static_cast<int>(random() % bits)) - 1);
      });
      const auto modulus = [&](size_t i) { return m[sizes.size() == 3 ? i / 200 : i % sizes.size()]; };
      const Numbers moduli(m, type, sizes, device()), out(Bigs(600), type, {3, 200}, device());
      const Numbers x(mixed_values(random, 600, two_to(bits)), {type.bytes, true}, {3, 200}, device());
      const Numbers y(mixed_values(random, 200, two_to(bits)), type, device());
      const Bigs a = x.values(), b = y.values();
      mulmod(x.view(), y.view(), out.view(), moduli.view());
      ASSERT_TRUE(
          equal(out.values(), each(600, [&](size_t i) { return modulo(a[i] * b[i % 200], modulus(i)); })))
          << bits;
      powmod(x.view(), y.view(), out.view(), moduli.view());
      ASSERT_TRUE(
          equal(out.values(), each(600, [&](size_t i) { return power(a[i], b[i % 200], modulus(i)); })))
          << bits;
      const Bigs u = each(600, [&](size_t i) { return gcd(a[i], modulus(i)) == 1 ? a[i] : 1; });
      powmod(Numbers(u, {type.bytes, true}, {3, 200}, device()).view(), -3, out.view(), moduli.view());
      ASSERT_TRUE(equal(out.values(), each(600, [&](size_t i) { return power(u[i], -3, modulus(i)); })))
          << bits;
    }
  }
}

TEST_P(Elementwise, TakesLongExponents) {
  const std::vector<uint64_t> limbs = {random(), 0, random(), 1, 0};
  const mpz_class e = oracle::big(limbs[0]) + (oracle::big(limbs[2]) << 128) + two_to(192);
  for (const mpz_class& m : {mpz_class(1000), prime_below(two_to(64)), two_to(128)}) {
    const Bigs u = units(70, m, narrowest_for(m));
    const Numbers x(u, narrowest_for(m), device()), out(u, narrowest_for(m), device());
    for (const bool negative : {false, true}) {
      powmod(x.view(), LongExponent{limbs, negative}, out.view(), modulus_of(m));
      ASSERT_TRUE(equal(out.values(), each(70, [&](size_t i) { return power(u[i], negative ? -e : e, m); })))
          << m;
    }
    powmod(x.view(), -(i128{1} << 100), out.view(), modulus_of(m));
    ASSERT_TRUE(equal(out.values(), each(70, [&](size_t i) { return power(u[i], -two_to(100), m); }))) << m;
  }
}

TEST_P(Elementwise, FindsTheSmallerSquareRoot) {
  Bigs primes = {2, 3, 5, 17};
  for (const int bits : {31, 32, 50, 60, 64, 128}) {
    for (const int twos : {1, 2, 3, bits - 9}) primes.push_back(prime_below(two_to(bits), two_to(twos)));
  }
  const auto smaller = [](const mpz_class& x, const mpz_class& p) {
    return std::min(modulo(x, p), modulo(-x, p));
  };
  for (const mpz_class& p : primes) {
    const Bigs roots = mixed_values(random, 70, p);
    const Numbers squares(each(70, [&](size_t i) { return modulo(roots[i] * roots[i], p); }),
                          narrowest_for(p), device());
    sqrtmod(squares.view(), squares.view(), modulus_of(p));
    ASSERT_TRUE(equal(squares.values(), each(70, [&](size_t i) { return smaller(roots[i], p); }))) << p;
  }
  const Numbers out(primes, Element::of<u128>(), device());
  sqrtmod(12345 * 12345, out.view(), out.view());
  EXPECT_TRUE(equal(out.values(), each(primes.size(), [&](size_t i) { return smaller(12345, primes[i]); })));
}

TEST_P(Elementwise, FindsPrimes) {
  Bigs n = each(5000, [](size_t i) { return static_cast<int>(i) - 10; });
  // Strong pseudoprimes to base 2, the first two of them squares.
  for (const uint64_t composite : {1194649UL, 12327121UL, 3215031751UL, 4294967297UL, 3825123056546413051UL})
    n.emplace_back(composite);
  for (const int bits : {20, 32, 50, 51, 63, 64, 65, 128}) {
    for (int i = 0; i < 3000; ++i)
      n.emplace_back(i < 1000 ? two_to(bits) - i : mpz_class(random_below(random, two_to(bits)) | 1));
  }
  for (const Element type : {Element{4, false}, Element{8, true}, Element{8, false}, Element{16, false}}) {
    const Numbers x(n, type, device()), out(Bigs(n.size()), Element::of<bool>(), device());
    const Bigs values = x.values();
    is_prime(x.view(), out.view());
    ASSERT_TRUE(equal(out.values(), each(n.size(), [&](size_t i) {
                        return values[i] > 1 && mpz_probab_prime_p(values[i].get_mpz_t(), 25) != 0;
                      })));
  }
}

TEST_P(Elementwise, SharesALongArrayAndLetsTheOutputOverlap) {
  constexpr size_t n = 200'003;
  const mpz_class m = prime_below(two_to(60));
  const Bigs a = mixed_values(random, n + 1, m);
  const Numbers x(a, Element::of<std::int64_t>(), device());
  Bigs expected = x.values();
  const Output all = x.view();
  mulmod(all.slice(0, 0, n), all.at(0, 5), Output(all.slice(0, 1, n)), modulus_of(m));
  for (size_t i = n, factor = oracle::residue(expected[5], m); i > 0; --i)
    expected[i] = modulo(expected[i - 1] * factor, m);
  ASSERT_TRUE(equal(x.values(), expected));

  const Numbers square(each(400, [](size_t i) { return i; }), Element::of<std::uint16_t>(), {20, 20},
                       device());
  submod(square.view(), square.view().swapped(0, 1), square.view(), 1000);
  EXPECT_TRUE(
      equal(square.values(), each(400, [](size_t i) { return (1000 + i - (i % 20 * 20 + i / 20)) % 1000; })));
}

TEST_P(Elementwise, TransposesALargeArray) {
  constexpr size_t rows = 37;
  constexpr size_t columns = 2100;
  const Bigs a = each(rows * columns, [](size_t i) { return i; });
  const Numbers x(a, Element::of<int>(), {columns, rows}, device()),
      out(a, Element::of<int>(), {rows, columns}, device());
  addmod(x.view().swapped(0, 1), out.view(), out.view(), 1'000'000);
  EXPECT_TRUE(
      equal(out.values(), each(a.size(), [](size_t i) { return i + i % columns * rows + i / columns; })));
}

TEST_P(Elementwise, NamesTheFirstFailureAndWritesNothing) {
  Bigs a(30'000, 4);
  a[20'003] = -3;
  a[29'000] = a[20'004] = 3;
  const Numbers x(a, Element::of<int>(), {3, 10'000}, device());
  const auto says = [](const char* text) { return ThrowsMessage<std::domain_error>(HasSubstr(text)); };
  EXPECT_THAT([&] { invmod(x.view(), x.view(), 15); }, says("-3 (element (2, 3)) has no inverse modulo 15"));
  EXPECT_THAT([&] { powmod(x.view(), -1, x.view(), std::vector{15}); },
              says("-3 (element (2, 3)) has no inverse"));
  EXPECT_THAT([&] { sqrtmod(x.view(), x.view(), 17); },
              says("-3 (element (2, 3)) is not a square modulo 17"));
  EXPECT_THAT(oracle::refusal([&] { sqrtmod(x.view(), x.view(), 15); }), HasSubstr("15 is not prime"));
  EXPECT_THAT(oracle::refusal([&] { mod(1, x.view(), x.view()); }),
              HasSubstr("-3 (element (2, 3)) is 0 or negative"));
  EXPECT_THAT(oracle::refusal([&] { mod(1, x.view(), 1UL << 32); }), HasSubstr("need 32 bits"));
  EXPECT_THAT(oracle::refusal([&] { mod(std::vector{1, 2}, x.view(), 7); }), HasSubstr("(2,) does not fit"));
  EXPECT_TRUE(equal(x.values(), a));
}

TEST_P(Elementwise, CopiesHostArraysToTheNamedDevice) {
  const std::vector<short> a = {1, -2, 3, -4, 5, -6};
  std::vector<unsigned> out(6, 9);
  mulmod(a, a, out, 7, device());
  EXPECT_EQ(out, (std::vector<unsigned>{1, 4, 2, 2, 4, 1}));
  addmod(shaped(a, {2, 3}).at(0, 1), 1, Output(shaped(out, {3, 2}).at(1, 0)), std::vector{5, 6, 7}, device());
  EXPECT_EQ(out, (std::vector<unsigned>{2, 4, 0, 2, 2, 1}));
  EXPECT_EQ(sum(a, 7, device()), 4);
}

MODULI_ON_EVERY_BACKEND(Elementwise);

}  // namespace
}  // namespace moduli::test
