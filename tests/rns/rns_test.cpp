#include "support/backends.hpp"
#include "support/numbers.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

using std::size_t;
using testing::HasSubstr;
using Primes = std::vector<u128>;

class Rns : public BackendTest {
 protected:
  static constexpr size_t batch = 2;

  /// Of a batch of polynomials that lie end to end.
  static Bigs residues(const Bigs& x, const Primes& base) {
    const size_t n = x.size() / batch;
    Bigs rows(base.size() * x.size());
    for (size_t i = 0; i < rows.size(); ++i)
      rows[i] = modulo(x[i / n / base.size() * n + i % n], oracle::big(base[i / n % base.size()]));
    return rows;
  }

  static Numbers in_base(const Bigs& x, const Primes& base) {
    return {residues(x, base),
            Element::holding(std::ranges::max(base)),
            {batch, base.size(), x.size() / batch},
            device()};
  }

  static mpz_class product_of(const Primes& base) {
    mpz_class product = 1;
    for (const u128 q : base) product *= oracle::big(q);
    return product;
  }

  Bigs numbers(size_t n, const Primes& base) {
    const mpz_class all = product_of(base);
    const mpz_class half = oracle::big(base.back() / 2);
    Bigs x = {0, all - 1, all / 2, all / 2 + 1, half, half + 1};
    while (x.size() < batch * n) x.push_back(random_below(random, all) + random() % 1000);
    for (mpz_class& value : x) value %= all;
    return x;
  }

  SeededRandom random;
};

TEST_P(Rns, ConvertsAndRescales) {
  for (const auto& [from, n] : {std::pair{ntt_primes(30, 1, 3), 9000},
                                {ntt_primes(60, 1, 5), 100},
                                {Primes{7, 9, ~u128{0} - 158}, 40}}) {
    const Primes to = {1000, ntt_primes(50, 1, 1)[0], from[0]};
    const mpz_class all = product_of(from);
    const Bigs x = numbers(n, from);
    const Numbers given = in_base(x, from), out = in_base(x, to);
    Bigs nearest = x;
    Bigs lifted(x.size());
    Bigs rounded = x;
    for (size_t i = 0; i < x.size(); ++i) {
      if (x[i] > all / 2) nearest[i] -= all;
      rounded[i] = (2 * x[i] + oracle::big(from.back())) / (2 * oracle::big(from.back()));
      for (const u128 q : from) {
        const mpz_class others = all / oracle::big(q);
        mpz_class inverse;
        mpz_invert(inverse.get_mpz_t(), others.get_mpz_t(), oracle::big(q).get_mpz_t());
        lifted[i] += x[i] * inverse % oracle::big(q) * others;
      }
    }
    using enum rns::Conversion;
    for (const auto& [conversion, expected] : {std::pair{fast, lifted}, {exact, x}, {centred, nearest}}) {
      rns::convert_base(given.view(), from, to, out.view(), conversion);
      ASSERT_TRUE(equal(out.values(), residues(expected, to))) << static_cast<int>(conversion);
    }
    const Primes kept(from.begin(), from.end() - 1);
    const Numbers smaller = in_base(x, kept);
    rns::rescale(given.view(), from, smaller.view());
    ASSERT_TRUE(equal(smaller.values(), residues(rounded, kept)));
  }
}

TEST_P(Rns, SubstitutesAPowerInEitherDomain) {
  for (const size_t n : {4, 256}) {
    const Primes base = ntt_primes(n == 4 ? 30 : 55, n, 3);
    const Bigs x = numbers(n, base);
    for (const int g : {1, 5, -1, 1001}) {
      Bigs expected(x.size());
      for (size_t i = 0; i < x.size(); ++i) {
        const size_t power = i % n * g % (2 * n);
        expected[i / n * n + power % n] = power < n ? x[i] : -x[i];
      }
      for (const std::optional<Order> order :
           {std::optional<Order>(), {Order::natural}, {Order::bit_reversed}}) {
        const Numbers a = in_base(x, base);
        const NttOptions options{.wrap = Wrap::negacyclic, .order = order.value_or(Order::natural)};
        if (order) ntt(a.view(), a.view(), base, options);
        rns::automorphism(a.view(), g, a.view(), base, order);
        if (order) intt(a.view(), a.view(), base, options);
        ASSERT_TRUE(equal(a.values(), residues(expected, base))) << n << " " << g;
      }
    }
  }
}

TEST(RnsArguments, AreRefusedWithWhatWouldWork) {
  std::vector<int> a = {1, 2, 3, 4};
  const Output rows = shaped(a, {2, 2});
  EXPECT_THAT(oracle::refusal([&] { rns::convert_base(rows, {4, 6}, {5, 7}, a); }), HasSubstr("coprime"));
  EXPECT_THAT(oracle::refusal([&] {
                rns::convert_base(rows, {4, 7}, {5, 7}, a, rns::Conversion::centred);
              }),
              HasSubstr("odd"));
  EXPECT_THAT(oracle::refusal([&] {
                rns::convert_base(rows, {3, 5, 7}, {5, 7}, a);
              }),
              HasSubstr("each of the 3"));
  EXPECT_THAT(oracle::refusal([&] {
                rns::rescale(rows, {4, 6}, std::span(a).first(2));
              }),
              HasSubstr("coprime"));
  EXPECT_THAT(oracle::refusal([&] { rns::automorphism(rows, 2, a, 17); }), HasSubstr("odd"));
  EXPECT_EQ(a, (std::vector{1, 2, 3, 4}));
}

MODULI_ON_EVERY_BACKEND(Rns);

}  // namespace
}  // namespace moduli::test
