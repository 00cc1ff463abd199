// The core against GMP, on the host and inside a kernel.
#include <unistd.h>

#include <array>

#include "core/cases.hpp"
#include "ntt/oracle.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

using oracle::big;

template <class T>
constexpr int bits = 8 * sizeof(T);

template <class T>
mpz_class big_signed(T x) {
  return x >> (bits<T> - 1) == 0 ? big(x) : big(x) - (mpz_class(1) << bits<T>);
}

template <class T>
std::array<u128, operation_count> expected_results(const Case<T>& job) {
  const mpz_class m = big(T(job.m - 1)) + 1;
  const mpz_class a = big(job.a);
  const mpz_class b = big(job.b);
  const mpz_class c = big(job.c);
  const mpz_class widest = big(job.widest);
  const mpz_class signed_a = big_signed(job.a);
  const mpz_class signed_b = big_signed(job.b);
  const auto mod = [&](const mpz_class& x) { return oracle::residue(x, m); };
  const auto fixed = [&](u128 constant) {
    return oracle::residue(widest - a * signed_b - a * a, big(constant));
  };
  mpz_class a_to_b;
  mpz_powm(a_to_b.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t(), m.get_mpz_t());
  mpz_class reciprocal;
  const bool invertible = mpz_invert(reciprocal.get_mpz_t(), a.get_mpz_t(), m.get_mpz_t()) != 0;
  if (!invertible) reciprocal = 0;

  std::array<u128, operation_count> out{};
  out[reduce] = mod(a);
  out[reduce_signed] = mod(signed_a);
  out[reduce_widest] = mod(widest);
  out[reduce_widest_signed] = mod(big_signed(job.widest));
  out[add] = mod(a + b);
  out[sub] = mod(a - b);
  out[neg] = mod(-a);
  out[mul] = out[mul_prepared] = out[mul_once] = mod(a * b);
  out[mul_signed] = mod(signed_a * big_signed(job.widest));
  out[mul_add] = mod(a * b + c);
  out[mul_once_signed] = mod(signed_a * signed_b);
  out[power] = mod(a_to_b);
  out[has_inverse] = invertible;
  out[inverse] = mod(reciprocal);
  out[residue_polynomial] = mod(c - a * b - a * a);
  out[residue_with_integers] = mod(widest - signed_a * signed_b + c);
  out[residue_equal] = mod(a * b - c) == 0;
  out[residue_quotient] = mod(b * reciprocal);
  out[fixed_odd] = fixed(odd_constant<T>);
  out[fixed_even] = fixed(even_constant<T>);
  out[fixed_full_width] = fixed(full_width_constant<T>);
  out[primality] = mpz_probab_prime_p(a.get_mpz_t(), 24) != 0;
  out[matrix_by_vector] = out[rows_by_vector] = mod(c * b + a * c);
  out[matrix_of_run_time_size] = mod(signed_b * b + c);
  out[matrix_power] = mod(3 * a * a * b + b * b * c);
  return out;
}

// Often with long runs of equal bits, which carries and quotient estimates are sensitive to.
u128 random_bits(SeededRandom& random) {
  if (random() % 2 == 0) return u128{random()} << 64 | random();
  u128 x = random() % 2 == 0 ? 0 : ~u128{0};
  for (auto flips = random() % 6; flips > 0; --flips) x ^= ~u128{0} >> random() % 128;
  return x;
}

// For every width of modulus: the least and the greatest, and odd and even ones between.
template <class T>
std::vector<Case<T>> edge_cases(SeededRandom& random) {
  const auto any = [&] { return static_cast<T>(random_bits(random)); };
  std::vector<Case<T>> cases;
  for (int size = 1; size <= bits<T>; ++size) {
    const T top = T{1} << (size - 1);
    const auto of_this_size = [&] { return top | (any() & (top - 1)); };
    for (const T m : {top, T(top + 1), T(2 * top - 1), T(2 * top), of_this_size(), T(of_this_size() | 1),
                      T(top | (of_this_size() << random() % size & (top - 1)))}) {
      const T last_multiple = m == 0 ? 0 : ~T{0} / m * m;
      const std::array<T, 8> edges = {0, 1, T(m - 1), m, T(m / 2), last_multiple, ~T{0}, T(~T{0} / 2 + 1)};
      for (const T a : edges) {
        for (const T b : {T(m - 1), ~T{0}, edges[random() % edges.size()], any()}) {
          cases.push_back({m, a, b, b, u128{a} << (128 - bits<T>) | b, {}});
        }
      }
      for (int i = 0; i < (long_run() ? 400 : 20); ++i) {
        const T a = i % 2 == 0 || m == 0 ? any() : any() % m;
        cases.push_back({m, a, any(), any(), random_bits(random), {}});
      }
    }
  }
  return cases;
}

class Core : public testing::TestWithParam<Device> {
 protected:
  void SetUp() override {
    if (GetParam().is_cuda() && gpus().empty()) GTEST_SKIP() << "no GPU";
  }

  template <class T>
  static void run(std::vector<Case<T>>& cases) {
    if (!GetParam().is_cuda()) {
      for (Case<T>& job : cases) evaluate(job);
    } else if constexpr (MODULI_CUDA) {
      evaluate_in_kernel(cases);
    }
  }

  template <class T>
  static void compare_with_gmp(std::vector<Case<T>> cases) {
    run(cases);
    for (const Case<T>& job : cases) {
      const auto expected = expected_results(job);
      for (int operation = 0; operation < operation_count; ++operation) {
        ASSERT_EQ(job.results[operation], expected[operation])
            << "operation " << operation << ", m " << big(job.m) << ", a " << big(job.a) << ", b "
            << big(job.b) << ", c " << big(job.c) << ", widest " << big(job.widest);
      }
    }
  }

  SeededRandom random_;
};

TEST_P(Core, MatchesGmpIn32Bits) { compare_with_gmp(edge_cases<std::uint32_t>(random_)); }
TEST_P(Core, MatchesGmpIn64Bits) { compare_with_gmp(edge_cases<std::uint64_t>(random_)); }
TEST_P(Core, MatchesGmpIn128Bits) { compare_with_gmp(edge_cases<u128>(random_)); }

TEST_P(Core, MatchesGmpOnAllSmallOperands) {
  std::vector<Case<std::uint64_t>> cases;
  for (std::uint64_t m = 1; m <= 24; ++m) {
    for (std::uint64_t a = 0; a <= m; ++a) {
      for (std::uint64_t b = 0; b <= m; ++b) cases.push_back({m, a, b, random_() % m, random_(), {}});
    }
  }
  compare_with_gmp(cases);
}

TEST_P(Core, MultipliesTheBenchmarkTriples) {
  compare_with_gmp<std::uint64_t>({{0x7F, 3, 5, 0, 0, {}},
                                   {0x7FFFFFFFFFFFFFC5, 0x7FFFFFFFFFFFFFC3, 0x7FFFFFFFFFFFFF21, 0, 0, {}},
                                   {0xFFFFFFFFFFFFFFF5, 0xFFFFFFFFFFFFFFFB, 0xFFFFFFFFFFFFFFCF, 0, 0, {}},
                                   {0x1FFFFFFFFFFFFFFB, 0x0123456789ABCDEF, 0x0FEDCBA987654321, 0, 0, {}}});
}

INSTANTIATE_TEST_SUITE_P(On, Core, testing::Values(Device::cpu(), Device::cuda()),
                         [](const auto& instance) { return instance.param.is_cuda() ? "cuda" : "cpu"; });

TEST(Kernel, TrapsOnABadModulus) {
  if (gpus().empty()) GTEST_SKIP() << "no GPU";
  if constexpr (MODULI_CUDA) {
    // A trap ends the process's use of the GPU, so each runs in a new process.
    testing::GTEST_FLAG(death_test_style) = "threadsafe";
    const auto trapped = testing::ExitedWithCode(0);
    EXPECT_EXIT(_exit(kernel_accepts_modulus(17) && !kernel_accepts_modulus(0) ? 0 : 1), trapped, "");
    EXPECT_EXIT(_exit(kernel_accepts_modulus(17) && !kernel_accepts_modulus(-17) ? 0 : 1), trapped, "");
  }
}

}  // namespace
}  // namespace moduli::test
