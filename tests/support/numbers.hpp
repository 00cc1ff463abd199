// Arrays of any integer type beside their values in GMP, on the device under test.
#pragma once

#include <cstring>

#include "moduli/moduli.hpp"
#include "ntt/oracle.hpp"

namespace moduli::test {

using Bigs = std::vector<mpz_class>;

inline mpz_class two_to(int bits) { return mpz_class(1) << bits; }

inline mpz_class modulo(const mpz_class& x, const mpz_class& m) { return (x % m + m) % m; }

inline AnyModulus modulus_of(const mpz_class& m) {
  return m == two_to(128) ? AnyModulus(Modulus<u128>::power_of_two(128)) : oracle::residue(m, two_to(128));
}

inline mpz_class random_below(std::mt19937_64& random, const mpz_class& limit) {
  return (oracle::big(u128{random()} << 64 | random()) * limit) >> 128;
}

/// On both sides of each width at which the arithmetic changes: even, odd and powers of two.
inline Bigs edge_moduli() {
  Bigs all = {
      1, 2, 3, 251, two_to(64) - two_to(48), two_to(64) - two_to(48) + 1, two_to(64) - two_to(32) + 1};
  for (const int bits : {16, 24, 31, 32, 46, 50, 60, 63, 64, 69, 100, 127, 128}) {
    for (const int step : {-6, -1, 0, 1}) {
      if (bits < 128 || step <= 0) all.emplace_back(two_to(bits) + step);
    }
  }
  return all;
}

inline Element narrowest_for(const mpz_class& m) {
  std::uint8_t bytes = 1;
  while (m > two_to(8 * bytes)) bytes *= 2;
  return {bytes, false};
}

class Numbers {
 public:
  /// The values are cut to the type. They lie `spacing` elements apart, and the first is not aligned to a
  /// vector.
  Numbers(const Bigs& values, Element type, const Shape& sizes, Device device, int spacing = 1)
      : type_(type),
        spacing_(spacing),
        shape_(sizes.packed(std::size_t{type.bytes} * spacing)),
        host_(values.size() * spacing * type.bytes + 32, std::byte{0xA5}) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const u128 bits = oracle::residue(values[i], two_to(128));
      std::memcpy(&host_[offset(i)], &bits, type.bytes);
    }
    if (device.is_cuda()) gpu_ = DeviceArray<std::byte>(host_, device);
  }
  Numbers(const Bigs& values, Element type, Device device, int spacing = 1)
      : Numbers(values, type, {values.size()}, device, spacing) {}

  [[nodiscard]] Output view() const {
    return Output({(gpu_.data() != nullptr ? gpu_.data() : host_.data()) + offset(0), type_,
                   gpu_.data() != nullptr, shape_});
  }

  /// Fails the test if anything between or around them has been written.
  [[nodiscard]] Bigs values() const {
    std::vector<std::byte> bytes = gpu_.data() != nullptr ? gpu_.to_host() : host_;
    Bigs result(shape_.size());
    for (std::size_t i = 0; i < result.size(); ++i) {
      u128 bits = 0;
      std::memcpy(&bits, &bytes[offset(i)], type_.bytes);
      std::memset(&bytes[offset(i)], 0xA5, type_.bytes);
      result[i] = oracle::big(bits) - (bits > type_.max() ? two_to(8 * type_.bytes) : 0);
    }
    EXPECT_EQ(std::ranges::count(bytes, std::byte{0xA5}), bytes.size());
    return result;
  }

 private:
  [[nodiscard]] std::size_t offset(std::size_t i) const { return 16 + i * spacing_ * type_.bytes; }

  Element type_;
  int spacing_;
  Shape shape_;
  std::vector<std::byte> host_;
  DeviceArray<std::byte> gpu_;
};

/// Residues, their extremes, and now and then any bits at all.
inline Bigs mixed_values(std::mt19937_64& random, std::size_t count, const mpz_class& m) {
  const Bigs edges = {0,     1,  m - 1, m - 2,      m / 2,      (m + 1) / 2, m,
                      3 * m, -1, -m,    two_to(31), two_to(63), two_to(127), two_to(32) + 1};
  Bigs values(count);
  for (std::size_t i = 0; i < count; ++i) {
    const bool plain = i % 256 >= 128 || random() % 3 == 0;
    values[i] = plain               ? random_below(random, m)
                : random() % 4 == 0 ? random_below(random, two_to(128))
                                    : edges[random() % edges.size()];
  }
  return values;
}

inline testing::AssertionResult equal(const Bigs& actual, const Bigs& expected) {
  const auto [got, wanted] = std::ranges::mismatch(actual, expected);
  if (got == actual.end() && wanted == expected.end()) return testing::AssertionSuccess();
  if (got == actual.end() || wanted == expected.end())
    return testing::AssertionFailure() << "the sizes differ";
  return testing::AssertionFailure() << "value " << got - actual.begin() << " is " << *got << ", not "
                                     << *wanted;
}

}  // namespace moduli::test
