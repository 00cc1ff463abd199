#include <numeric>

#include "support/backends.hpp"
#include "support/numbers.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

using std::size_t;
using testing::HasSubstr;

Bigs product(const Bigs& a, const Bigs& b, size_t rows, size_t columns, const mpz_class& m) {
  const size_t depth = rows == 0 ? 0 : a.size() / rows;
  Bigs result(rows * columns);
  for (size_t i = 0; i < result.size(); ++i) {
    for (size_t k = 0; k < depth; ++k) result[i] += a[i / columns * depth + k] * b[k * columns + i % columns];
    result[i] = modulo(result[i], m);
  }
  return result;
}

Bigs identity(size_t n) {
  Bigs result(n * n);
  for (size_t i = 0; i < n; ++i) result[i * n + i] = 1;
  return result;
}

/// The rank, and the determinant of a square matrix, by plain elimination.
std::pair<size_t, u128> eliminate(const Bigs& matrix, size_t rows, size_t columns, u128 p) {
  const oracle::Field field{p};
  std::vector<u128> a;
  for (const mpz_class& x : matrix) a.push_back(oracle::residue(x, oracle::big(p)));
  size_t rank = 0;
  u128 determinant = 1;
  for (size_t column = 0; column < columns; ++column) {
    size_t pivot = rank;
    while (pivot < rows && a[pivot * columns + column] == 0) ++pivot;
    if (pivot == rows) continue;
    if (pivot != rank) determinant = field.sub(0, determinant);
    for (size_t j = 0; j < columns; ++j) std::swap(a[pivot * columns + j], a[rank * columns + j]);
    determinant = field.mul(determinant, a[rank * columns + column]);
    const u128 inverse = field.pow(a[rank * columns + column], p - 2);
    for (size_t i = rank + 1; i < rows; ++i) {
      const u128 factor = field.mul(a[i * columns + column], inverse);
      for (size_t j = column; j < columns; ++j)
        a[i * columns + j] = field.sub(a[i * columns + j], field.mul(factor, a[rank * columns + j]));
    }
    ++rank;
  }
  return {rank, rank == columns ? determinant : 0};
}

class Matrices : public BackendTest {
 protected:
  Bigs residues(size_t count, const mpz_class& m) {
    Bigs values(count);
    for (mpz_class& x : values) x = random_below(random, m);
    return values;
  }

  static void check_product(const Bigs& a, const Bigs& b, size_t rows, size_t depth, size_t columns,
                            const mpz_class& m, Element type) {
    const Numbers x(a, type, {rows, depth}, device()),
        y(b, type, {depth, columns}, device(), 1 + static_cast<int>(rows % 2));
    const Numbers out(Bigs(rows * columns, 1), narrowest_for(m), {rows, columns}, device());
    matmul(x.view(), y.view(), out.view(), modulus_of(m));
    ASSERT_TRUE(equal(out.values(), product(x.values(), y.values(), rows, columns, m)))
        << m << to_string(Shape{rows, depth, columns});
  }

  void check_elimination(const Bigs& a, size_t rows, size_t columns, const mpz_class& p) {
    SCOPED_TRACE(p.get_str() + to_string(Shape{rows, columns}));
    const auto [true_rank, determinant] = eliminate(a, rows, columns, oracle::residue(p, p + 1));
    const Numbers x(a, narrowest_for(p), {rows, columns}, device());
    ASSERT_EQ(rank(x.view(), modulus_of(p)), true_rank);
    if (rows != columns) return;
    ASSERT_EQ(oracle::big(det(x.view(), modulus_of(p))), oracle::big(determinant));
    if (determinant == 0) {
      EXPECT_THAT([&] { matinv(x.view(), x.view(), modulus_of(p)); },
                  testing::ThrowsMessage<std::domain_error>(HasSubstr("singular")));
      ASSERT_TRUE(equal(x.values(), a));
      return;
    }
    const Bigs b = residues(rows, p);
    const Numbers side(b, narrowest_for(p), device());
    solve(x.view(), side.view(), side.view(), modulus_of(p));
    ASSERT_TRUE(equal(product(a, side.values(), rows, 1, p), b));
    matinv(x.view(), x.view(), modulus_of(p));
    ASSERT_TRUE(equal(product(x.values(), b, rows, 1, p), side.values()));
  }

  SeededRandom random;
};

TEST_P(Matrices, MultiplyAtEveryEdgeOfModulus) {
  for (const mpz_class& m : edge_moduli()) {
    const Element type{narrowest_for(m).bytes, random() % 2 == 0};
    for (const auto& [rows, depth, columns] : {std::array<size_t, 3>{17, 35, 27}, {3, 70, 2}}) {
      check_product(mixed_values(random, rows * depth, m), mixed_values(random, depth * columns, m), rows,
                    depth, columns, m, type);
    }
  }
}

// Each row and column repeats one value whose limbs, in some back end, are all at an extreme.
TEST_P(Matrices, DelayNoReductionTooLong) {
  for (const int bits : {16, 24, 31, 32, 44, 46, 64, 69, 92, 115, 128}) {
    const mpz_class m = two_to(bits);
    Bigs extremes = {m - 1, m / 2, m / 2 - 1, m / 2 + 1};
    for (const int limb : {16, 22, 23}) {
      mpz_class halves = 0;
      mpz_class alternate = 0;
      for (int shift = 0; shift < bits; shift += limb) halves += two_to(shift + limb - 1);
      for (int shift = 0; shift < bits; shift += 2 * limb) alternate += (two_to(limb) - 1) << shift;
      for (const mpz_class& limbs : {mpz_class(1), mpz_class(m - 1), alternate})
        extremes.push_back(modulo(limbs - halves, m));
    }
    const size_t n = extremes.size();
    for (const size_t depth : {4099, 300'001}) {
      if (depth > 5000 && bits != 46) continue;
      const Numbers x(extremes, narrowest_for(m), device()),
          out(Bigs(n * n), narrowest_for(m), {n, n}, device());
      View rows = x.view().with_axis(0);
      rows.shape.at(1).size = depth;
      matmul(rows, rows.swapped(0, 1), out.view(), modulus_of(m));
      Bigs expected = product(extremes, extremes, n, n, m);
      for (mpz_class& value : expected) value = value * depth % m;
      ASSERT_TRUE(equal(out.values(), expected)) << bits << ", " << depth;
    }
  }
}

TEST_P(Matrices, MultiplyInEveryShape) {
  const mpz_class m = two_to(31) - 1;
  for (const auto& [rows, depth, columns] : {std::array<size_t, 3>{1, 1, 1},
                                             {0, 3, 2},
                                             {2, 0, 3},
                                             {1, 300, 200},
                                             {200, 300, 1},
                                             {100, 2, 100},
                                             {6, 28, 6},
                                             {4100, 7, 9},
                                             {9, 7, 4100},
                                             {130, 260, 250}}) {
    check_product(residues(rows * depth, m), residues(depth * columns, m), rows, depth, columns, m,
                  Element::of<std::int64_t>());
  }
}

TEST_P(Matrices, MultiplyBatchesInPlaceWithAModulusEach) {
  for (const size_t n : {3, 20}) {
    for (const Bigs& m : {Bigs{1000}, Bigs{two_to(64) - 1, 97, two_to(40)}}) {
      const Bigs a = residues(6 * n * n, 1000), b = residues(2 * n * n, 1000);
      const Element word = Element::of<std::uint64_t>();
      const Numbers x(a, word, {2, 3, n, n}, device()), y(b, word, {2, 1, n, n}, device()),
          moduli(m, word, {m.size(), 1, 1}, device());
      matmul(x.view(), y.view(), x.view(), m.size() == 1 ? Moduli(1000) : Moduli(moduli.view()));
      const auto matrix = [n](const Bigs& all, size_t i) {
        return Bigs(&all[i * n * n], &all[i * n * n] + n * n);
      };
      for (size_t i = 0; i < 6; ++i)
        ASSERT_TRUE(
            equal(matrix(x.values(), i), product(matrix(a, i), matrix(b, i / 3), n, n, m[i % m.size()])));
    }
  }
}

TEST_P(Matrices, HavePowers) {
  const mpz_class p = two_to(61) - 1;
  for (const size_t n : {2, 12}) {
    const Bigs a = residues(n * n, p);
    const Numbers x(a, narrowest_for(p), {n, n}, device()), out(a, narrowest_for(p), device());
    Bigs expected = identity(n);
    for (int e = 0; e < 12; ++e, expected = product(expected, a, n, n, p)) {
      matpow(x.view(), e, out.view(), modulus_of(p));
      ASSERT_TRUE(equal(out.values(), expected)) << e;
    }
    matpow(x.view(), -12, out.view(), modulus_of(p));
    ASSERT_TRUE(equal(product(out.values(), expected, n, n, p), identity(n)));
  }
}

TEST_P(Matrices, AreEliminated) {
  for (const mpz_class& p : Bigs{2, 3, two_to(31) - 1, two_to(64) - 59, two_to(128) - 159}) {
    for (const size_t n : {0, 1, 2, 5, 16, 17, 50, 131}) check_elimination(residues(n * n, p), n, n, p);
    for (const auto& [rows, depth, columns] :
         {std::array<size_t, 3>{130, 20, 130}, {200, 40, 9}, {9, 40, 200}, {40, 39, 40}}) {
      check_elimination(product(residues(rows * depth, p), residues(depth * columns, p), rows, columns, p),
                        rows, columns, p);
    }
  }
}

TEST_P(Matrices, FindPivotsWhereverTheyLie) {
  constexpr size_t n = 270;
  std::vector<size_t> places(n);
  std::iota(places.begin(), places.end(), 0);
  std::ranges::shuffle(places, random);
  Bigs a(n * n);
  for (size_t i = 0; i < n; ++i) a[i * n + places[i]] = 1 + random() % 100;
  check_elimination(a, n, n, 101);
  for (size_t i = 0; i < n; ++i) a[i * n + 3] = a[i * n + 200];
  check_elimination(a, n, n, 101);
}

TEST(MatrixArguments, AreRefusedWithWhatWouldWork) {
  std::vector<int> a = {1, 2, 3, 4, 1, 1, 1, 1};
  const Output batch = shaped(a, {2, 2, 2});
  EXPECT_THAT(oracle::refusal([&] { matmul(batch, shaped(a, {4, 2}), a, 7); }), HasSubstr("2 columns"));
  EXPECT_THAT(oracle::refusal([&] {
                matmul(batch, batch, shaped(a, {4, 2}), 7);
              }),
              HasSubstr("give it (2, 2, 2)"));
  EXPECT_THAT(oracle::refusal([&] { det(shaped(a, {4, 2}), 7); }), HasSubstr("square"));
  EXPECT_THAT(oracle::refusal([&] { matinv(batch, a, 8); }), HasSubstr("needs a prime"));
  EXPECT_THAT(oracle::refusal([&] { shaped(a, {3, 3}); }), HasSubstr("give 9 values"));
  EXPECT_THAT([&] { matinv(batch, a, 7); },
              testing::ThrowsMessage<std::domain_error>(HasSubstr("element 1 is singular")));
  EXPECT_EQ(a, (std::vector{1, 2, 3, 4, 1, 1, 1, 1}));
}

MODULI_ON_EVERY_BACKEND(Matrices);

}  // namespace
}  // namespace moduli::test
