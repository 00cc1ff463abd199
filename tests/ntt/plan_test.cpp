// Default roots, and the errors with what they offer.
#include "moduli/core.hpp"
#include "moduli/ntt.hpp"
#include "moduli/number_theory.hpp"
#include "ntt/cache.hpp"
#include "ntt/oracle.hpp"

namespace moduli::test {
namespace {

using namespace oracle;
using std::uint32_t;
using std::uint64_t;
using testing::AllOf;
using testing::HasSubstr;

template <class T = uint32_t>
std::string refusal_of(std::size_t length, AnyModulus prime, const NttOptions& options = {}) {
  return refusal([&] { const Ntt<T> ntt(length, prime, options); });
}

TEST(NttPlan, TakesTheCyclicRootFromTheLeastGenerator) {
  EXPECT_EQ(Ntt<uint32_t>(8, 17).root(), 9U);
  EXPECT_EQ(Ntt<uint32_t>(2, 17).root(), 16U);
  EXPECT_EQ(Ntt<uint32_t>(1, 2).root(), 1U);
  EXPECT_EQ(Ntt<uint32_t>(16, 2013265921).root(), 196396260U);
}

TEST(NttPlan, TakesTheLeastNegacyclicRoot) {
  // The second is ML-DSA's, from FIPS 204.
  EXPECT_EQ(Ntt<uint32_t>(1, 3, {.wrap = Wrap::negacyclic}).root(), 2U);
  EXPECT_EQ(Ntt<uint32_t>(256, 8380417, {.wrap = Wrap::negacyclic}).root(), 1753U);
  for (const int bits : {24, 30, 64}) {
    for (const std::size_t n : {2, 4, 1 << 10, 1 << 18}) {
      const Field field{prime_beside(bits, 2 * n)};
      u128 power = field.root(2 * n);
      const u128 step = field.mul(power, power);
      u128 least = power;
      for (std::size_t j = 0; j < n; ++j, power = field.mul(power, step)) least = std::min(least, power);
      EXPECT_EQ(Ntt<uint64_t>(n, field.p, {.wrap = Wrap::negacyclic}).root(), uint64_t(least))
          << bits << " " << n;
    }
  }
}

TEST(NttPlan, TakesAModulusAndReducesRootAndShift) {
  const Ntt<uint64_t> ntt(4, Modulus<uint32_t>(17), {.root = -4, .shift = -1});
  EXPECT_EQ(ntt.prime(), 17U);
  EXPECT_EQ(ntt.root(), 13U);
  std::vector<uint64_t> x{0, 1, 0, 0};
  ntt.forward(x);
  EXPECT_THAT(x, testing::ElementsAre(16, 4, 1, 13));
  static_assert(!std::is_convertible_v<double, AnyModulus> && !std::is_convertible_v<double, AnyInteger>);
}

TEST(NttPlan, RefusesABadLength) {
  EXPECT_THAT(refusal_of(12, 97, {.order = Order::bit_reversed}),
              AllOf(HasSubstr("not a power of two"), HasSubstr("use 16")));
  EXPECT_THAT(refusal_of(0, 97), HasSubstr("use 1"));
  EXPECT_THAT(refusal_of(SIZE_MAX, 97), HasSubstr("at most 2^30"));
  EXPECT_THAT(refusal_of(32, 17), AllOf(HasSubstr("length up to 16"), HasSubstr("the prime 97")));
  EXPECT_THAT(refusal_of(16, 17, {.wrap = Wrap::negacyclic}), HasSubstr("length up to 8"));
  EXPECT_THAT(refusal_of(1, 2, {.wrap = Wrap::negacyclic}), HasSubstr("use the prime 3"));
  EXPECT_THAT(refusal_of(1 << 30, 17, {.wrap = Wrap::negacyclic}), HasSubstr("75161927681 with wider words"));
}

TEST(NttPlan, RefusesABadModulus) {
  EXPECT_THAT(refusal_of(8, 65), AllOf(HasSubstr("not prime"), HasSubstr("the prime 41")));
  EXPECT_THAT(refusal_of(1, 1), HasSubstr("the prime 2"));
  EXPECT_THAT(refusal_of<u128>(8, Modulus<u128>::power_of_two(128)), HasSubstr("2^128 is not prime"));
  EXPECT_THAT(refusal_of(8, 0xFFFFFFFF00000001), HasSubstr("64 or 128 bits"));
  EXPECT_THAT(refusal([] { const Ntt<uint32_t> ntt(8, 0); }), HasSubstr("1 or more"));
  EXPECT_THAT(refusal([] { const Ntt<uint32_t> ntt(8, -17); }), HasSubstr("1 or more"));
}

TEST(NttPlan, RefusesABadRootOrShift) {
  for (const int root : {0, 1, 3, 4, 16}) {
    EXPECT_THAT(refusal_of(8, 17, {.root = root}), AllOf(HasSubstr("order 8"), HasSubstr("use 9"))) << root;
  }
  EXPECT_THAT(refusal_of(8, 17, {.wrap = Wrap::negacyclic, .root = 9}), HasSubstr("use 3"));
  EXPECT_THAT(refusal_of(8, 17, {.shift = 34}), HasSubstr("multiple of the prime"));
  EXPECT_THAT(refusal_of(8, 17, {.wrap = Wrap::negacyclic, .shift = 2}), HasSubstr("leave the shift out"));
}

TEST(NttPlan, RefusesAMissingDevice) {
  EXPECT_THAT(refusal_of(8, 17, {.device = Device::cuda(999)}), HasSubstr("use cpu"));
}

TEST(NttPlan, RefusesPartRowsAndWritesNothing) {
  const Ntt<uint32_t> ntt(4, 17);
  std::vector<uint32_t> values(6, 99);
  EXPECT_THAT(refusal([&] { ntt.forward(values); }), HasSubstr("pad them to 8"));
  values.resize(12, 99);
  EXPECT_THAT(refusal([&] { ntt.multiply(values, std::vector<uint32_t>(8)); }), HasSubstr("give 12"));
  EXPECT_THAT(values, testing::Each(99));
  EXPECT_NO_THROW(ntt.inverse(std::span<uint32_t>()));
}

TEST(NttPlan, StaysCachedWhileItIsHeld) {
  const auto plan_of = [](u128 prime) {
    return detail::cached_plan<std::uint32_t>(2, prime, {}, detail::DefaultRoot::standard);
  };
  const std::vector<u128> primes = ntt_primes(30, 1, 1100);
  const auto held = plan_of(primes[0]);
  const std::weak_ptr dropped = plan_of(primes[1]);
  for (const u128 prime : std::span(primes).subspan(2)) plan_of(prime);
  EXPECT_EQ(plan_of(primes[0]), held);
  EXPECT_TRUE(dropped.expired());
}

}  // namespace
}  // namespace moduli::test
