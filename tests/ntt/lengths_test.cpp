// Lengths that are not powers of two, and the transforms that standards fix.
#include "support/backends.hpp"
#include "support/numbers.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

using namespace oracle;
using std::size_t;
using std::uint32_t;
using std::uint64_t;

class AnyLength : public BackendTest {
 protected:
  template <class T>
  void check(size_t n, int bits, Wrap wrap) {
    SCOPED_TRACE(std::to_string(n) + " points, " + std::to_string(bits) + " bits");
    const Field field{ntt_primes(bits, n, 1).front()};
    const bool cyclic = wrap == Wrap::cyclic;
    const Ntt<T> ntt(n, field.p, {.wrap = wrap, .shift = cyclic ? n % 4 + 1 : 1, .device = device()});
    const u128 shift = cyclic ? n % 4 + 1 : ntt.root();
    const u128 root = cyclic ? ntt.root() : field.mul(shift, shift);
    const std::vector a = random_words<T>(random, 2 * n);
    std::vector values = a;
    ntt.forward(values);
    for (size_t k = 0; k < 2 * n; k += 1 + random() % (n / 20 + 1)) {
      ASSERT_EQ(big(values[k]), big(field.evaluate<T>(std::span(a).subspan(k / n * n, n),
                                                      field.mul(shift, field.pow(root, k % n)))))
          << k;
    }
    ntt.inverse(values);
    for (size_t j = 0; j < 2 * n; ++j) ASSERT_EQ(big(values[j]), big(a[j] % field.p)) << j;
    ntt.multiply(values, std::span(a).last(n));
    const auto expected =
        wrapped(product<T>(std::span(a).first(n), std::span(a).last(n)), n, big(field.pow(shift, n)));
    ASSERT_TRUE(same<T>(std::span(values).first(n), residues<T>(expected, big(field.p))));
  }

  SeededRandom random;
};

TEST_P(AnyLength, MatchesTheDefinition) {
  for (const size_t n : {3, 6, 15, 49, 100, 243, 293, 307, 3 * 1024, 2 * 3 * 307, 5 * 7 * 11 * 8}) {
    check<uint32_t>(n, 31, Wrap::cyclic);
    check<uint64_t>(n, 60, Wrap::negacyclic);
    if (n < 400) check<u128>(n, 128, Wrap::cyclic);
  }
}

TEST(AnyLengthRoots, AreTheDefaults) {
  EXPECT_EQ(Ntt<uint32_t>(6, 13).root(), 4);
  EXPECT_EQ(Ntt<uint32_t>(3, 13, {.wrap = Wrap::negacyclic}).root(), 4);
  EXPECT_EQ(Ntt<uint32_t>(9, 19, {.wrap = Wrap::negacyclic}).root(), 2);
  EXPECT_THAT(refusal([] { Ntt<uint32_t>(6, 13, {.root = 12}); }),
              testing::HasSubstr("does not have order 6"));
}

// FIPS 203's transform is that of the even and the odd coefficients, with the root 17. FIPS 204's root is
// 1753.
TEST_P(AnyLength, GivesTheTransformsOfTheLatticeStandards) {
  for (const auto& [q, root, columns] : {std::array<uint32_t, 3>{3329, 17, 2}, {8'380'417, 1753, 1}}) {
    const std::vector a = random_words<uint32_t>(random, 256);
    std::vector out = a;
    const size_t n = 256 / columns;
    const Output runs(shaped(out, {n, columns}).swapped(0, 1));
    ntt(runs, runs, q, {.wrap = Wrap::negacyclic, .order = Order::bit_reversed, .device = device()});
    const Field field{q};
    for (size_t i = 0; i < 256; ++i) {
      size_t reversed = 0;
      for (size_t bit = 1; bit < n; bit *= 2) reversed = 2 * reversed + ((i / columns & bit) != 0 ? 1 : 0);
      u128 sum = 0;
      for (size_t j = 0; j < n; ++j)
        sum += field.mul(a[j * columns + i % columns] % q, field.pow(root, (2 * reversed + 1) * j));
      ASSERT_EQ(out[i], static_cast<uint32_t>(sum % q)) << q << " " << i;
    }
  }
}

MODULI_ON_EVERY_BACKEND(AnyLength);

}  // namespace
}  // namespace moduli::test
