// The transform's formulas assume nothing of their number type that complex doubles lack.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "moduli/core/weighted/leaves.hpp"
#include "support/seed.hpp"

namespace moduli::detail::weighted {
namespace {

struct Doubles {
  using Word = double;
  using Factor = Prepared<double, 1>;
  struct {
    Factor sqrt_half;
    Complex<Factor> odd_roots[odd_root_count];
  } constants;

  static double add(double a, double b) { return a + b; }
  static double sub(double a, double b) { return a - b; }
  static double lift(double x) { return x; }
  static double mul(double x, Factor f) { return x * f.part[0]; }
  static double dot(double x, Factor f, double y, Factor g) { return mul(x, f) + mul(y, g); }
  static double dot_minus(double x, Factor f, double y, Factor g) { return dot(x, f, -y, g); }
  static Factor factor(double x) { return {{x}}; }
  static constexpr auto loose_add = add;
  static constexpr auto loose_sub = sub;
  static constexpr auto settle = lift;
};

Complex<double> turn(double fraction) {
  return {std::cos(2 * std::numbers::pi * fraction), std::sin(2 * std::numbers::pi * fraction)};
}

template <Direction D, int R>
void root_stage(const Doubles& f, Complex<double> (&blocks)[R][leaf_radix]) {
  for (int j = 0; j < leaf_radix; ++j) {
    Complex<double> x[R];
    for (int k = 0; k < R; ++k) x[k] = blocks[k][j];
    step<D>(f, x, NoTwiddles{});
    for (int k = 0; k < R; ++k) blocks[k][j] = x[k];
  }
}

// A whole cyclic square of 16 R words: a root stage of radix R, then the leaves.
template <int R>
void expect_cyclic_square() {
  Doubles f{};
  f.constants.sqrt_half = {{std::sqrt(0.5)}};
  for (int j = 1; R % 2 != 0 && 2 * j < R; ++j) {
    f.constants.odd_roots[odd_roots_start(R) + j - 1] = factor(f, turn(1.0 * j / R));
  }
  constexpr int words = 2 * leaf_radix * R;
  Complex<double> blocks[R][leaf_radix];
  const auto word = [&blocks](int i) -> double& {
    Complex<double>& point = blocks[i / 2 / leaf_radix][i / 2 % leaf_radix];
    return i % 2 == 0 ? point.re : point.im;
  };
  test::SeededRandom random;
  for (int i = 0; i < words; ++i) word(i) = static_cast<double>(random() % 2001) - 1000;
  std::vector<double> expected(words);
  for (int i = 0; i < words; ++i) {
    for (int j = 0; j < words; ++j) expected[(i + j) % words] += word(i) * word(j);
  }

  root_stage<Direction::forward>(f, blocks);
  for (int s = 0; 2 * s <= R; ++s) {
    Complex<double> mirror[leaf_radix];
    for (int j = 0; j < leaf_radix; ++j) mirror[j] = exchange_parts(blocks[(R - s) % R][j]);
    leaf_block<Product::square>(f, blocks[s], mirror, turn(1.0 * s / (leaf_radix * R)), {});
    for (int j = 0; j < leaf_radix; ++j) blocks[(R - s) % R][j] = exchange_parts(mirror[j]);
  }
  root_stage<Direction::inverse>(f, blocks);
  for (int i = 0; i < words; ++i) EXPECT_NEAR(word(i) / (2 * words), expected[i], 1e-6) << R << " at " << i;
}

TEST(WeightedFormulas, SquareOnDoublesAtEveryRadix) {
  expect_cyclic_square<2>();
  expect_cyclic_square<3>();
  expect_cyclic_square<4>();
  expect_cyclic_square<5>();
  expect_cyclic_square<7>();
  expect_cyclic_square<8>();
}

}  // namespace
}  // namespace moduli::detail::weighted
