// The calls that need no plan, on arrays of any layout, against plans on plain rows.
#include "support/backends.hpp"
#include "support/numbers.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

using namespace oracle;
using std::int64_t;
using std::size_t;
using std::uint32_t;
using std::uint64_t;
using testing::HasSubstr;

constexpr uint32_t baby_bear = 15 * (1U << 27) + 1;
constexpr uint32_t koala_bear = 127 * (1U << 24) + 1;
constexpr uint64_t goldilocks = 0xFFFF'FFFF'0000'0001;

/// Words on the device under test.
template <class T>
class Placed {
 public:
  Placed(std::vector<T> values, Device device) : host_(std::move(values)) {
    if (device.is_cuda()) gpu_ = DeviceArray<T>(host_, device);
  }
  Output as(const Shape& sizes) { return shaped(gpu_.size() > 0 ? Output(gpu_) : Output(host_), sizes); }
  [[nodiscard]] std::vector<T> values() const { return gpu_.size() > 0 ? gpu_.to_host() : host_; }

 private:
  std::vector<T> host_;
  DeviceArray<T> gpu_;
};

/// Has change(column) rewrite each column of matrices of n lines.
template <class T, class Change>
std::vector<T> by_columns(const std::vector<T>& words, size_t n, size_t width, const Change& change) {
  std::vector<T> result;
  for (size_t matrix = 0; matrix < words.size() / n / width; ++matrix) {
    for (size_t c = 0; c < width; ++c) {
      std::vector<T> column(n);
      for (size_t j = 0; j < n; ++j) column[j] = words[(matrix * n + j) * width + c];
      change(column, matrix);
      result.resize((matrix + 1) * column.size() * width);
      for (size_t j = 0; j < column.size(); ++j) result[(matrix * column.size() + j) * width + c] = column[j];
    }
  }
  return result;
}

class AnyArray : public BackendTest {
 protected:
  /// In place one way, and to another array the other way.
  template <class T>
  void check_columns(u128 p, size_t matrices, size_t n, size_t width, const NttOptions& options) {
    SCOPED_TRACE(testing::Message() << big(p) << ": " << matrices << " of " << n << " by " << width);
    const std::vector input = random_words<T>(random, matrices * n * width);
    const Ntt<T> plan(n, p, options);
    const auto columns = [&](Placed<T>& array) {
      return Output(array.as({matrices, n, width}).swapped(1, 2));
    };
    Placed given(input, device());
    Placed other(std::vector<T>(input.size()), device());
    intt(columns(given), columns(other), p, options);
    ASSERT_TRUE(
        same<T>(other.values(), by_columns(input, n, width, [&](auto& c, size_t) { plan.inverse(c); })));
    ntt(columns(given), columns(given), p, options);
    ASSERT_TRUE(
        same<T>(given.values(), by_columns(input, n, width, [&](auto& c, size_t) { plan.forward(c); })));
  }

  static NttOptions options_for(size_t n, int turn) {
    return {.wrap = turn % 3 == 0 ? Wrap::negacyclic : Wrap::cyclic,
            .order = turn % 2 == 0 && std::has_single_bit(n) ? Order::bit_reversed : Order::natural,
            .shift = turn % 3 == 1 ? 31 : 1};
  }

  SeededRandom random;
};

TEST_P(AnyArray, TransformsColumns) {
  int turn = 0;
  for (const size_t n : {1, 2, 4, 8, 12, 16, 32, 128, 256, 512, 1 << 11, 1 << 13}) {
    for (const size_t width : {2, 3, 21, 64, 150}) {
      if (n * width > 1 << 19) continue;
      const size_t matrices = 1 + turn % 4;
      check_columns<uint32_t>(turn % 5 == 0 ? 3 * (1U << 30) + 1 : baby_bear, matrices, n, width,
                              options_for(n, turn));
      const std::array<u128, 4> primes{goldilocks, baby_bear, ntt_primes(50, n, 1)[0],
                                       ntt_primes(60, n, 1)[0]};
      check_columns<uint64_t>(primes[random() % 4], matrices, n, width, options_for(n, turn + 1));
      if (n * width < 2000)
        check_columns<u128>(ntt_primes(128, n, 1)[0], matrices, n, width, options_for(n, turn));
      ++turn;
    }
  }
}

TEST_P(AnyArray, TransformsLongColumnsAndWideMatrices) {
  check_columns<uint32_t>(koala_bear, 1, 1 << 20, 3, options_for(2, 1));
  check_columns<uint32_t>(baby_bear, 2, 1 << 17, 5, options_for(2, 2));
  check_columns<uint64_t>(goldilocks, 1, 1 << (device().is_cuda() ? 21 : 15), 2, options_for(2, 4));
  check_columns<uint64_t>(baby_bear, 1, 1 << 10, 333, options_for(2, 5));
  check_columns<uint32_t>(baby_bear, 1, 8, 20'001, options_for(2, 5));
}

TEST_P(AnyArray, GivesEachRowItsPrime) {
  int turn = 0;
  for (const size_t n : {1, 6, 64, 2048, 4096, 1 << 14, 1 << 17}) {
    // More than one launch holds, and of several arithmetics.
    std::vector<u128> primes = ntt_primes(60, n, n <= 4096 ? 35 : 2);
    for (const int bits : {30, 45, 49, 64}) primes.insert(primes.begin() + 1, ntt_primes(bits, n, 1)[0]);
    for (const size_t width : {1, n <= 2048 ? 3 : 1}) {
      const NttOptions options = options_for(n, turn++);
      const size_t batch = n >> 17 == 0 ? 3 : 1;
      const std::vector input = random_words<uint64_t>(random, batch * primes.size() * n * width);
      std::vector<Ntt<uint64_t>> plans;
      for (const u128 p : primes) plans.emplace_back(n, p, options);
      Placed array(input, device());
      const Output rows(array.as({batch, primes.size(), n, width}).swapped(2, 3).swapped(1, 2));
      ntt(rows, rows, primes, options);
      ASSERT_TRUE(same<uint64_t>(
          array.values(),
          by_columns(input, n, width, [&](auto& row, size_t i) { plans[i % primes.size()].forward(row); })))
          << n;
      intt(rows, rows, primes, options);
      ASSERT_TRUE(same<uint64_t>(array.values(), by_columns(input, n, width,
                                                            [&](auto& row, size_t i) {
                                                              for (uint64_t& word : row)
                                                                word %= primes[i % primes.size()];
                                                            })))
          << n;
    }
  }
}

TEST_P(AnyArray, ReadsSignedWordsAndStaysInsideASlice) {
  int turn = 0;
  for (const size_t n : {1, 10, 16, 4096, 1 << 13}) {
    for (const int bits : {31, 50, 63}) {
      const auto p = static_cast<int64_t>(ntt_primes(bits, n, 1)[0]);
      const NttOptions options = options_for(n, turn++);
      const Ntt<uint64_t> plan(n, p, options);
      // Rows 1 to 3 of five in each of two, each with a spare word at both ends.
      const Shape sizes{2, 5, n + 2};
      const auto inside = [&](Placed<int64_t>& array) {
        return Output(array.as(sizes).slice(1, 1, 3).slice(2, 1, n));
      };
      std::vector input = random_words<int64_t>(random, sizes.size());
      input[n + 3] = INT64_MIN;
      for (const bool inverse : {false, true}) {
        std::vector<int64_t> expected(input.size(), -7);
        Placed given(input, device());
        Placed out(expected, device());
        (inverse ? intt : ntt)(inside(given), inside(out), p, options, nullptr);
        for (const size_t row : {1, 2, 3, 6, 7, 8}) {
          std::vector<uint64_t> words(n);
          for (size_t j = 0; j < n; ++j) words[j] = (i128{input[row * (n + 2) + 1 + j]} % p + p) % p;
          inverse ? plan.inverse(words) : plan.forward(words);
          std::ranges::copy(words, &expected[row * (n + 2) + 1]);
        }
        ASSERT_EQ(out.values(), expected) << n << " " << p;
        ASSERT_EQ(given.values(), input);
      }
    }
  }
}

TEST_P(AnyArray, ExtendsToACoset) {
  int turn = 0;
  for (const auto& [n, blowup, width] :
       {std::array<size_t, 3>{1, 4, 2}, {8, 1, 1}, {6, 4, 3}, {16, 3, 1}, {512, 4, 20}, {4096, 2, 1}}) {
    for (const uint64_t p : {uint64_t{baby_bear}, goldilocks}) {
      NttOptions options = options_for(n * blowup, ++turn);
      options.wrap = Wrap::cyclic;
      const Ntt<uint64_t> shorter(n, p);
      const Ntt<uint64_t> longer(n * blowup, p, options);
      const std::vector input = random_words<uint64_t>(random, 2 * n * width);
      Placed trace(input, device());
      Placed out(std::vector<uint64_t>(blowup * input.size(), 1), device());
      extend(trace.as({2, n, width}).swapped(1, 2), Output(out.as({2, n * blowup, width}).swapped(1, 2)), p,
             options);
      ASSERT_TRUE(same<uint64_t>(out.values(), by_columns(input, n, width,
                                                          [&](auto& column, size_t) {
                                                            shorter.inverse(column);
                                                            column.resize(longer.length());
                                                            longer.forward(column);
                                                          })))
          << n << " " << p;
    }
  }
}

TEST_P(AnyArray, MultipliesByAPreparedOperand) {
  const auto check = [&]<class T>(T /*word*/, size_t n, int bits, size_t count, size_t own_rows) {
    const std::vector<u128> primes = ntt_primes(bits, n, count);
    constexpr size_t batch = 3;
    const std::vector a = random_words<T>(random, batch * count * n);
    const std::vector b = random_words<T>(random, own_rows * count * n);
    Placed factor(b, device());
    const Prepared prepared(factor.as({own_rows, count, n}), primes, {.wrap = Wrap::negacyclic});
    mod(0, factor.as({b.size()}), 1);
    const auto expected = by_columns(a, n, 1, [&](std::vector<T>& row, size_t i) {
      row = residues<T>(wrapped(product<T>(row, std::span(b).subspan(i * n % b.size(), n)), n, -1),
                        big(primes[i % count]));
    });
    Placed values(a, device());
    Placed out(std::vector<T>(a.size()), device());
    prepared.multiply(values.as({batch, count, n}), out.as({a.size()}));
    ASSERT_TRUE(same<T>(out.values(), expected)) << n << " " << bits;
    prepared.multiply(values.as({batch, count, n}), values.as({batch, count, n}));
    ASSERT_TRUE(same<T>(values.values(), expected)) << n << " " << bits;
  };
  for (const size_t n : {1, 4, 12, 64, 256, 1 << 13}) {
    check(uint32_t{}, n, 30, 1, 1);
    check(uint64_t{}, n, 31, 2, 3);
    check(uint64_t{}, n, 50, 3, 1);
    check(uint64_t{}, n, 60, 1, 3);
    if (n < 300) check(u128{}, n, 100, 2, 1);
  }
}

TEST_P(AnyArray, LeavesLazyResultsBelowFourTimesThePrime) {
  const auto check = [&]<class T>(T /*word*/, int bits) {
    for (const size_t n : {8, 512, 1 << 14}) {
      const u128 p = ntt_primes(bits, n, 1)[0];
      const std::vector input = random_words<T>(random, n);
      std::vector expected = input;
      Ntt<T>(n, p).forward(expected);
      std::vector lazy = input;
      const Ntt<T> plan(n, p, {.device = device(), .lazy = true});
      plan.forward(lazy);
      ASSERT_LT(big(std::ranges::max(lazy)), 4 * big(p));
      plan.inverse(expected);
      plan.inverse(lazy);
      ASSERT_TRUE(same<T>(lazy, expected)) << bits << " " << n;
    }
  };
  for (const int bits : {30, 31, 32}) check(uint32_t{}, bits);
  for (const int bits : {30, 50, 61, 62}) check(uint64_t{}, bits);
  // A signed type has no room for them.
  std::vector<std::int32_t> words(1024, 998'244'352);
  words[1] = 5;
  ntt(words, words, 998'244'353, {.device = device(), .lazy = true});
  EXPECT_GE(std::ranges::min(words), 0);
}

// A GPU has rounds of its own for the default roots.
TEST_P(AnyArray, GivesTheDefinitionInTheFieldsOfProofs) {
  int turn = 0;
  for (const uint64_t p : {goldilocks, uint64_t{baby_bear}, uint64_t{koala_bear}}) {
    const Field field{p};
    for (int log_n = 1; log_n <= (device().is_cuda() ? 22 : 13); ++log_n) {
      const size_t n = size_t{1} << log_n;
      const u128 shift = ++turn % 3 == 0 ? 1 : 7;
      const auto order = static_cast<Order>(turn % 2);
      const Ntt<uint64_t> plan(n, p, {.order = order, .shift = shift, .device = device()});
      std::vector input = random_words<uint64_t>(random, n);
      for (uint64_t& word : input) {
        word = std::array<uint64_t, 6>{word, 0, p - 1, UINT64_MAX, word << 32, word >> 32}[word % 6];
      }
      std::vector values = input;
      plan.forward(values);
      for (const size_t k : {size_t{0}, n - 1, random() % n}) {
        ASSERT_EQ(big(values[position(k, n, order)]),
                  big(field.evaluate<uint64_t>(input, field.mul(shift, field.pow(plan.root(), k)))))
            << p << " " << n;
      }
      plan.inverse(values);
      for (size_t j = 0; j < n; ++j) ASSERT_EQ(values[j], input[j] % p) << p << " " << n;
      plan.inverse(input);
      plan.forward(input);
      ASSERT_TRUE(same<uint64_t>(input, values));
      if (log_n > 17) continue;
      plan.square(values);
      ASSERT_TRUE(same<uint64_t>(
          values,
          residues<uint64_t>(wrapped(product<uint64_t>(input, input), n, big(field.pow(shift, n))), big(p))));
    }
  }
}

MODULI_ON_EVERY_BACKEND(AnyArray);

TEST(AnyArrayArguments, AreRefusedWithWhatWouldWork) {
  const std::vector<uint32_t> a(4);
  std::vector<uint32_t> out(6);
  EXPECT_THAT(refusal([&] { extend(a, out, 13); }), HasSubstr("a multiple of the input's length"));
  EXPECT_THAT(refusal([&] { extend(std::span(a).first(2), out, 17); }),
              HasSubstr("no root of unity of order 6"));
  EXPECT_THAT(refusal([&] { Prepared(a, 15); }), HasSubstr("not prime"));
  EXPECT_THAT(refusal([&] { Prepared(a, 17).multiply(out, out); }), HasSubstr("rows of one length"));
  EXPECT_THAT(refusal([&] { Prepared(a, 17).multiply(a, out); }), HasSubstr("give it (4,)"));
}

}  // namespace
}  // namespace moduli::test
