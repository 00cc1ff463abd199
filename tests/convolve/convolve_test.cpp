// convolve on every back end, against GMP.
#include "moduli/convolve.hpp"

#include "moduli/core.hpp"
#include "moduli/integers.hpp"
#include "ntt/oracle.hpp"
#include "support/backends.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

using namespace oracle;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::array<std::optional<Wrap>, 3> wraps{std::nullopt, Wrap::cyclic, Wrap::negacyclic};

std::vector<mpz_class> wrapped_as(std::optional<Wrap> wrap, std::vector<mpz_class> linear, std::size_t n) {
  return wrap ? wrapped(std::move(linear), n, *wrap == Wrap::cyclic ? 1 : -1) : linear;
}

mpz_class signed_big(i128 x) { return x < 0 ? mpz_class(-big(-static_cast<u128>(x))) : big(x); }

class Convolve : public BackendTest {
 protected:
  template <class T>
  static void check(const std::vector<T>& a, const std::vector<T>& b, const Modulus<T>& modulus) {
    const mpz_class m = big(modulus.max()) + 1;
    const std::vector<mpz_class> linear = product<T>(a, b);
    for (const auto wrap : wraps) {
      ASSERT_TRUE(same<T>(convolve(a, b, modulus, {.wrap = wrap, .device = device()}),
                          residues<T>(wrapped_as(wrap, linear, std::max(a.size(), b.size())), m)))
          << 8 * sizeof(T) << "-bit words, " << a.size() << " by " << b.size() << " modulo " << m.get_str()
          << ", wrap " << (wrap ? static_cast<int>(*wrap) : -1);
    }
  }

  template <class T>
  void check_random(std::size_t size_a, std::size_t size_b, const Modulus<T>& modulus) {
    check(random_words<T>(random, size_a), random_words<T>(random, size_b), modulus);
  }

  template <class I>
  static void check_exact(const std::vector<I>& a, const std::vector<I>& b) {
    std::vector<mpz_class> linear(a.size() + b.size() - 1);
    for (std::size_t i = 0; i < a.size(); ++i) {
      for (std::size_t j = 0; j < b.size(); ++j) linear[i + j] += signed_big(a[i]) * signed_big(b[j]);
    }
    for (const auto wrap : wraps) {
      const WideIntegers result = convolve_exact(a, b, {.wrap = wrap, .device = device()});
      const std::vector<mpz_class> expected = wrapped_as(wrap, linear, std::max(a.size(), b.size()));
      ASSERT_EQ(result.size(), expected.size());
      for (std::size_t j = 0; j < result.size(); ++j) {
        ASSERT_EQ(result.decimal(j), expected[j].get_str()) << j;
      }
    }
  }

  SeededRandom random;
};

template <class Body>
void for_each_word(const Body& body) {
  body(uint32_t{});
  body(uint64_t{});
  body(u128{});
}

TEST_P(Convolve, GivesTheKnownSquareModulo17) {
  for_each_word([]<class T>(T /*word*/) {
    const std::vector<T> a{1, 2, 3, 4, 5, 6, 7, 8};
    EXPECT_TRUE(same<T>(convolve(a, a, 17, {.device = device()}),
                        {1, 4, 10, 3, 1, 5, 16, 1, 11, 11, 0, 11, 9, 10, 13}));
    EXPECT_TRUE(same<T>(convolve(a, a, 17, {.wrap = Wrap::cyclic, .device = device()}),
                        {12, 15, 10, 14, 10, 15, 12, 1}));
  });
}

TEST_P(Convolve, TakesEveryPairOfShortLengths) {
  for (std::size_t size_a = 1; size_a <= 18; ++size_a) {
    for (std::size_t size_b = 1; size_b <= 18; ++size_b) {
      check_random(size_a, size_b, Modulus<uint32_t>(17));  // It runs out of roots on the way.
      check_random(size_a, size_b, Modulus<uint64_t>(1'000'000'007));
    }
  }
}

TEST_P(Convolve, TakesTheLargestTermsAtEveryModulusSize) {
  for_each_word([&]<class T>(T /*word*/) {
    for (int bits = 0; bits <= detail::width<T>; ++bits) {
      const auto power = Modulus<T>::power_of_two(bits);
      for (const std::size_t size : {4, 7}) {
        const std::vector<T> largest(size, power.max());
        check(largest, largest, power);
        check(largest, std::vector<T>(size, ~T{0}), power);
      }
      check_random(9, 20, Modulus<T>((random_words<T>(random, 1)[0] & power.max()) | 1));
    }
  });
}

TEST_P(Convolve, TakesPrimesWithAndWithoutTheRoots) {
  for_each_word([&]<class T>(T /*word*/) {
    for (const int bits : {30, 32, -32, 50, 62, 64, -64, 128}) {
      if (std::max(bits, 1 - bits) > detail::width<T>) continue;
      const Modulus<T> prime(prime_beside(bits, 128));
      for (const std::size_t size : {1, 33, 64, 128, 1500}) check_random(size, size, prime);
    }
    for (const int tiny : {2, 3, 65}) {
      for (const std::size_t size : {1, 2, 16}) check_random(size, size, Modulus<T>(tiny));
    }
  });
}

TEST_P(Convolve, TakesLongAndLopsidedOperands) {
  const std::size_t n = long_run() ? 1 << 21 : 1 << 15;
  check_random(n, n + 1, Modulus<uint64_t>(998'244'353));
  check_random(n + 1, n + 1, Modulus<uint32_t>(1'000'000'007));
  check_random(3, 3 * n, Modulus<uint64_t>((uint64_t{1} << 60) - 93));
  const std::vector<u128> ones(n / 4, ~u128{0});
  check(ones, ones, Modulus<u128>::power_of_two(128));
}

TEST_P(Convolve, WritesOverItsOperands) {
  for (const uint64_t m : {998'244'353, 1'000'000'007}) {
    std::vector memory = random_words<uint64_t>(random, 200);
    const std::span all(memory);
    const std::vector expected = residues<uint64_t>(product<uint64_t>(all.first(120), all.last(81)), big(m));
    convolve(all.first(120), all.last(81), all, m, {.device = device()});
    EXPECT_TRUE(same<uint64_t>(memory, expected));
  }
}

TEST_P(Convolve, TakesEmptyOperands) {
  const std::vector<uint32_t> none;
  const std::vector<uint32_t> three{1, 2, 3};
  EXPECT_THAT(convolve(none, three, 7, {.device = device()}), ElementsAre());
  EXPECT_THAT(convolve(three, none, 7, {.wrap = Wrap::cyclic, .device = device()}), ElementsAre(0, 0, 0));
  EXPECT_EQ(convolve_exact(std::span<const i128>(), std::span<const i128>(), {.device = device()}).size(),
            0U);
}

TEST_P(Convolve, ReducesSignedValuesAsSigned) {
  EXPECT_THAT(convolve(std::vector{-1, 2}, std::vector{3, -4}, 11, {.device = device()}),
              ElementsAre(8, 10, 3));
}

TEST_P(Convolve, IsExactAtEverySizeOfSignedInteger) {
  const auto check_sizes = [&]<class I>(I least) {
    for (int shift = 0; shift < detail::width<I>; ++shift) {
      const std::vector<I> lowest(4, least >> shift);
      const std::vector<I> highest(4, ~(least >> shift));
      check_exact(lowest, lowest);
      check_exact(highest, highest);
      check_exact(highest, std::vector<I>(4, -highest[0]));
      std::vector<I> a = random_words<I>(random, 1 + random() % 20);
      for (I& x : a) x >>= shift;
      check_exact(a, random_words<I>(random, 1 + random() % 20));
    }
  };
  check_sizes(INT64_MIN);
  check_sizes(static_cast<i128>(u128{1} << 127));
}

TEST_P(Convolve, TakesEachWayOfCuttingAProduct) {
  const std::size_t n = device().is_cuda() ? 1 << 20 : 1 << 13;
  // Pieces, with the longer factor inside the first or past it; then chunks.
  for (const auto& [longer, shorter] : {std::pair{n + 1, n + 1},
                                        {n + n / 3, n + n / 4},
                                        {n + 9, n / 3},
                                        {3 * n, 65},
                                        {3 * n + 1, 1},
                                        {2 * n - 5, 700}}) {
    check_random(longer, shorter, Modulus<uint32_t>(998'244'353));
    check_random(shorter, longer, Modulus<uint32_t>(1000));
  }
  const std::vector<uint64_t> largest(n + 1, UINT64_MAX);
  check(largest, largest, Modulus<uint64_t>::power_of_two(64));
}

TEST_P(Convolve, TakesRandomShapesAndModuli) {
  for (int turn = 0; turn < (long_run() ? 600 : 40); ++turn) {
    const auto size = [&] { return 1 + random() % (std::size_t{4} << random() % 14); };
    const int bits = std::array{30, 32, 45, 47, 50, 60, 62, 63, 64}[turn % 9];
    const auto m =
        static_cast<uint64_t>(turn % 2 == 0 ? prime_beside(bits, std::size_t{1} << (6 + random() % 12))
                                            : random() >> (64 - bits) | 1);
    std::vector a = random_words<uint64_t>(random, size());
    std::vector b = random_words<uint64_t>(random, size());
    for (uint64_t& word : a) word = turn % 4 == 3 ? m - 1 : word % m;
    for (uint64_t& word : b) word = turn % 4 == 3 ? m - 1 : word % m;
    check(a, b, Modulus(m));
  }
}

TEST_P(Convolve, UsesCosetsWhereThePrimeHasTooFewRoots) {
  // 2^15 is the greatest power of two that divides each less 1. The first has only five cosets.
  const std::array<u128, 3> primes{163'841, 4'294'475'777, 1'152'921'504'606'748'673};
  for (const std::size_t size : {16'385, 49'000, 81'000}) {
    check_random(size, size, Modulus<uint32_t>(primes[0]));
    check_random(size, size - 9, Modulus<uint32_t>(primes[1]));
    check_random(size, size, Modulus<uint64_t>(primes[2]));
  }
  EXPECT_EQ(convolve_workspace_bytes({49'000}, {49'000}, primes[1]), sizeof(uint32_t) * 2 * 3 * 32'768);
}

TEST_P(Convolve, MultipliesAFewRowsByOne) {
  for (const std::size_t size : {65, 134, 677}) {
    const std::vector rows = random_words<uint64_t>(random, 3 * size);
    const std::vector one = random_words<uint64_t>(random, size);
    for (const uint64_t m : {1000, 998'244'353}) {
      std::vector<uint64_t> expected;
      for (std::size_t start = 0; start < rows.size(); start += size) {
        std::ranges::copy(
            residues<uint64_t>(product<uint64_t>(std::span(rows).subspan(start, size), one), big(m)),
            std::back_inserter(expected));
      }
      std::vector<uint64_t> out(expected.size());
      convolve(shaped(rows, {3, size}), one, out, m, {.device = device()});
      ASSERT_TRUE(same<uint64_t>(out, expected)) << size;
      convolve(one, shaped(rows, {3, size}), out, m, {.device = device()});
      ASSERT_TRUE(same<uint64_t>(out, expected)) << size;
    }
  }
}

TEST_P(Convolve, BroadcastsBatchesOverAnOperand) {
  for (const auto& [size_a, size_b] :
       {std::pair<std::size_t, std::size_t>{5, 3}, {700, 400}, {9000, 20}, {9000, 8000}}) {
    for (const uint64_t m : {998'244'353, 1'000'000'007}) {
      const std::size_t size = size_a + size_b - 1;
      std::vector memory = random_words<uint64_t>(random, 2 * 19 * size);
      const std::vector input = memory;
      const std::vector b = random_words<uint64_t>(random, 2 * size_b);
      convolve(shaped(b, {2, 1, size_b}), shaped(std::span(memory).first(19 * size_a), {19, size_a}), memory,
               m, {.device = device()});
      for (const std::size_t row : {0, 1, 18, 19, 37}) {
        const auto linear = product<uint64_t>(std::span(input).subspan(row % 19 * size_a, size_a),
                                              std::span(b).subspan(row / 19 * size_b, size_b));
        ASSERT_TRUE(
            same<uint64_t>(std::span(memory).subspan(row * size, size), residues<uint64_t>(linear, big(m))))
            << size_a << " " << row;
      }
    }
  }
}

TEST_P(Convolve, MultipliesBatchesInTheLatticeRings) {
  constexpr std::size_t rows = 150;
  constexpr std::size_t n = 256;
  for (const uint32_t q : {3329, 8'380'417}) {
    for (const std::size_t other_rows : {std::size_t{1}, rows}) {
      const std::vector a = random_words<uint32_t>(random, other_rows * n);
      const std::vector b = random_words<uint32_t>(random, rows * n);
      std::vector<uint32_t> out(rows * n);
      convolve(shaped(a, {other_rows, n}), shaped(b, {rows, n}), out, q,
               {.wrap = Wrap::negacyclic, .device = device()});
      for (std::size_t i = 0; i < rows; ++i) {
        const auto linear =
            product<uint32_t>(std::span(a).subspan(i % other_rows * n, n), std::span(b).subspan(i * n, n));
        ASSERT_TRUE(
            same<uint32_t>(std::span(out).subspan(i * n, n), residues<uint32_t>(wrapped(linear, n, -1), q)))
            << i;
      }
    }
  }
}

TEST_P(Convolve, MultipliesIntegers) {
  const std::size_t most = long_run() ? (1 << 21) + 1 : 40'000;
  for (const auto& [size_a, size_b] : {std::pair<std::size_t, std::size_t>{1, 1},
                                       {3, 70},
                                       {151, 150},
                                       {2048, 2049},
                                       {2600, 2600},
                                       {700, 30'000},
                                       {most, most}}) {
    for (const bool full : {false, true}) {
      const auto limbs = [&](std::size_t size) {
        return full ? std::vector(size, UINT64_MAX) : random_words<uint64_t>(random, size);
      };
      const std::vector a = limbs(size_a);
      const std::vector b = limbs(size_b);
      const auto by_gmp = [](const auto& x, const auto& y) {
        std::vector<uint64_t> out(x.size() + y.size());
        x.size() < y.size() ? mpn_mul(out.data(), y.data(), y.size(), x.data(), x.size())
                            : mpn_mul(out.data(), x.data(), x.size(), y.data(), y.size());
        return out;
      };
      ASSERT_TRUE(same<uint64_t>(multiply(a, b, device()), by_gmp(a, b))) << size_a << " by " << size_b;
      std::vector in_place = a;
      in_place.resize(2 * size_a);
      multiply(std::span(in_place).first(size_a), std::span(in_place).first(size_a), in_place, device());
      ASSERT_TRUE(same<uint64_t>(in_place, by_gmp(a, a))) << size_a;
    }
  }
  EXPECT_THAT(multiply({}, std::vector<uint64_t>{5}, device()), ElementsAre(0));
}

MODULI_ON_EVERY_BACKEND(Convolve);

TEST(ConvolveArguments, AreRefusedWithWhatWouldWork) {
  const std::vector<uint32_t> a{1, 2, 3};
  std::vector<uint32_t> out(4);
  EXPECT_THAT(refusal([&] { convolve(a, a, std::span(out), 7); }), HasSubstr("give it (5,)"));
  EXPECT_THAT(refusal([&] { convolve(a, a, 0); }), HasSubstr("1 or more"));
  EXPECT_THAT(refusal([&] { convolve(a, a, (uint64_t{1} << 32) + 1); }), HasSubstr("wider"));
  EXPECT_THAT(refusal([&] { convolve(a, a, Modulus<u128>::power_of_two(128)); }), HasSubstr("wider"));
  EXPECT_THAT(refusal([&] { convolve(a, a, 7, {.device = Device::cuda(999)}); }), HasSubstr("use cpu"));
  EXPECT_THAT(refusal([] { convolve_size(1 << 30, 2); }), HasSubstr("at most 2^30"));
  EXPECT_THAT(refusal([] { convolve_size(SIZE_MAX, 2); }), HasSubstr("at most 2^30"));
  EXPECT_EQ(convolve_size(1 << 30, 1 << 30, {.wrap = Wrap::cyclic}), 1U << 30);
}

TEST(ConvolveArguments, NeedOneTransformWhereThePrimeHasTheRoots) {
  EXPECT_EQ(convolve_workspace_bytes({512}, {513}, 998'244'353), sizeof(uint32_t) * 2 * 1024);
  EXPECT_EQ(convolve_workspace_bytes({512}, {513}, 1'000'000'007), sizeof(uint64_t) * 4 * 1024);
}

}  // namespace
}  // namespace moduli::test
