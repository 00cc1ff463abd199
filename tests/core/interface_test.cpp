// What the core does at compile time, what it refuses, and how.
#include <gmock/gmock.h>

#include <span>

#include "moduli/core.hpp"

namespace moduli {
namespace {

using std::uint32_t;
using std::uint64_t;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr u128 mersenne_127 = (u128{1} << 127) - 1;

template <class T>
constexpr bool obeys_fermat(T prime) {
  const Modulus<T> p{prime};
  return p.mul(p.pow(3, 100), p.pow(3, prime - 101)) == 1 && p.inverse(5) == p.pow(5, prime - 2) &&
         p.residue(7).pow(-2) * 49 == 1 && p.mul(-1, p.multiplier(-1)) == 1 &&
         mulmod(prime - 1, -2, prime) == 2 && is_prime(prime);
}
static_assert(obeys_fermat<uint32_t>(998'244'353));
static_assert(obeys_fermat<uint64_t>(0xFFFF'FFFF'0000'0001));
static_assert(obeys_fermat<unsigned long long>(998'244'353));
static_assert(obeys_fermat<u128>(mersenne_127));

static_assert(Modulus<uint32_t>{uint64_t{1} << 32} == Modulus<uint32_t>::power_of_two(32));
static_assert(Modulus<u128>::power_of_two(128).reduce(-1) == ~u128{0});
static_assert(Modulus<uint64_t>::power_of_two(0).pow(0, 0) == 0);
static_assert(Modulus<uint64_t>{10}.pow(0, 0) == 1);
static_assert(Modulus<u128>{1000}.reduce(std::int8_t{-128}) == 872);
static_assert(Modulus<uint32_t>{1000}.add(std::uint16_t{65535}, short{-1}) == 534);
static_assert(Modulus<uint32_t>{10}.inverse(4) == std::nullopt);
static_assert(std::optional<uint32_t>(Modulus<uint32_t>{10}.inverse(3)) == 7U);

constexpr bool steps_in_place() {
  const uint32_t rows[2][2] = {{1, 1}, {1, 0}};
  uint32_t state[2] = {8, 5};
  mat_vec(rows, state, state, 10);
  mat_vec(2, rows, state, state, Modulus<uint32_t>{10});
  uint64_t longer[2] = {};
  mat_vec(rows, std::span(state), std::span<uint64_t>(longer), 100);
  return longer[0] == 4 && longer[1] == 1;
}
static_assert(steps_in_place());
static_assert(mat_pow(Matrix<uint64_t, 2>{{{1, 1}, {1, 0}}}, 90, Modulus<uint64_t>{UINT64_MAX})[0][1] ==
              2880067194370816120);

constexpr auto outlives_its_modulus = Modulus<uint64_t>{1000}.residue(-1);
static_assert((outlives_its_modulus * 2).value() == 998);

static_assert(sizeof(Mod<998'244'353>) == 4 && sizeof(Mod<mersenne_127>) == 16);
static_assert((2 * Mod<998'244'353>(-1) + 3).value() == 1);
static_assert(1 / Mod<1000>(3) == 667 && Mod<1000>(1) != 501 && Mod<1000>() == -1000);
static_assert(Mod<1>(5).value() == 0);
static_assert(std::is_trivially_copyable_v<Modulus<u128>> && std::is_trivially_copyable_v<Residue<u128>>);

// clang-format off
template <class X>
constexpr int calls_that_take(X x) {
  using M = Modulus<uint64_t>;
  const M m{7};
  return int{requires { M{x}; }} + int{requires { M::power_of_two(x); }} + int{requires { m.reduce(x); }} +
         int{requires { m.add(1, x); }} + int{requires { m.mul(x, 1); }} + int{requires { m.mul(1, x); }} +
         int{requires { m.pow(2, x); }} + int{requires { m.inverse(x); }} + int{requires { m.residue(x); }} +
         int{requires { m.residue(1) * x; }} + int{requires { Mod<7>(x); }} + int{requires { x + Mod<7>(); }} +
         int{requires { mulmod(1, x, 7); }} + int{requires { is_prime(x); }};
}
// clang-format on
static_assert(calls_that_take(2) == 14 && calls_that_take(2.0) == 0 && calls_that_take(2.0F) == 0);

TEST(Modulus, RefusesWhatIsNotOne) {
  const auto not_positive = ThrowsMessage<std::invalid_argument>(HasSubstr("use 1 or more"));
  EXPECT_THAT([] { return Modulus<uint64_t>(0); }, not_positive);
  EXPECT_THAT([] { return Modulus<u128>(-7); }, not_positive);
  EXPECT_THAT([] { return mulmod(2, 3, 0); }, not_positive);
  EXPECT_THAT([] { return mulmod(2, 3, -5); }, not_positive);
  EXPECT_THAT([] { return Modulus<uint32_t>((uint64_t{1} << 32) + 1); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("64 or 128 bits")));
  for (const int k : {-1, 65}) {
    EXPECT_THROW(static_cast<void>(Modulus<uint64_t>::power_of_two(k)), std::invalid_argument);
  }
}

TEST(Modulus, AMissingInverseIsADomainError) {
  const Modulus<uint64_t> m{12};
  const auto no_inverse = ThrowsMessage<std::domain_error>(HasSubstr("no inverse"));
  EXPECT_THAT([&] { return m.inverse(3).value(); }, no_inverse);
  EXPECT_THAT([&] { return m.pow(2, -1); }, no_inverse);
  EXPECT_THAT([&] { return m.residue(1) / 0; }, no_inverse);
  EXPECT_THAT([] { return 1 / Mod<12>(9); }, no_inverse);
}

TEST(Residue, RefusesToMixModuli) {
  const Residue<uint64_t> a = Modulus<uint64_t>{6}.residue(1);
  const Residue<uint64_t> b = Modulus<uint64_t>{12}.residue(1);
  const auto mixed = ThrowsMessage<std::invalid_argument>(HasSubstr("different moduli"));
  EXPECT_THAT([&] { return a + b; }, mixed);
  EXPECT_THAT([&] { return a - b; }, mixed);
  EXPECT_THAT([&] { return a * b; }, mixed);
  EXPECT_THAT([&] { return a == b; }, mixed);
}

}  // namespace
}  // namespace moduli
