// The transform and its products, on every back end.
#include <fstream>
#include <sstream>
#include <thread>

#include "moduli/ntt.hpp"
#include "ntt/oracle.hpp"
#include "platform/memory.hpp"
#include "support/backends.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

using namespace oracle;
using std::uint32_t;
using std::uint64_t;

enum class Ring { cyclic, negacyclic, coset };

struct Shape {
  std::size_t n;
  u128 p;
  Ring ring;
  Order order;
};

/// Goes through every ring in both orders as `turn` counts up.
Shape shape_for(int log_n, int prime_bits, int turn) {
  const std::size_t n = std::size_t{1} << log_n;
  return {n, prime_beside(prime_bits, 2 * n), static_cast<Ring>(turn % 3), static_cast<Order>(turn % 2)};
}

/// A plan, beside what it should compute.
template <class T>
class Checker {
 public:
  Checker(const Shape& shape, Device device)
      : shape_(shape),
        field_{shape.p},
        s_(shape.ring == Ring::negacyclic ? field_.root(2 * shape.n)
           : shape.ring == Ring::coset    ? shape.p / 3 + 1
                                          : 1),
        w_(shape.ring == Ring::negacyclic ? field_.mul(s_, s_) : field_.root(shape.n)),
        plan_(shape.n, shape.p,
              shape.ring == Ring::negacyclic
                  ? NttOptions{.wrap = Wrap::negacyclic, .order = shape.order, .root = s_, .device = device}
                  : NttOptions{.order = shape.order, .root = w_, .shift = s_, .device = device}),
        trace_(__FILE__, __LINE__,
               testing::Message() << 8 * sizeof(T) << "-bit words, n = " << shape.n
                                  << ", p = " << big(shape.p).get_str() << ", s = " << big(s_).get_str()
                                  << (shape.order == Order::natural ? ", natural" : ", bit-reversed")) {}

  [[nodiscard]] const Ntt<T>& plan() const { return plan_; }

  [[nodiscard]] std::vector<T> reduced(std::vector<T> values) const {
    for (T& value : values) value %= prime();
    return values;
  }

  [[nodiscard]] std::vector<T> transformed(const std::vector<T>& values) const {
    std::vector<T> out(values.size());
    for (std::size_t start = 0; start < values.size(); start += shape_.n) {
      const auto row = std::span(values).subspan(start, shape_.n);
      const std::vector<u128> natural = evaluations(field_, {row.begin(), row.end()}, w_, s_);
      for (std::size_t k = 0; k < shape_.n; ++k) {
        out[start + position(k, shape_.n, shape_.order)] = static_cast<T>(natural[k]);
      }
    }
    return out;
  }

  /// Rows that push lazy sums to their bounds, or that are far from reduced.
  [[nodiscard]] std::vector<T> extreme_rows(std::mt19937_64& random) const {
    const T p = prime();
    const T ones = ~T{0};
    std::vector<T> values;
    for (const T constant : {T(p - 1), ones}) values.insert(values.end(), shape_.n, constant);
    for (const T word : random_words<T>(random, shape_.n)) values.push_back(word - word % p);
    for (const T word : random_words<T>(random, shape_.n)) values.push_back(word % 2 == 0 ? 0 : p - 1);
    for (const T word : random_words<T>(random, shape_.n)) values.push_back(word >> word % (8 * sizeof(T)));
    return values;
  }

  void check_transform(const std::vector<T>& input) const {
    std::vector<T> values = input;
    plan_.forward(values);
    ASSERT_TRUE(same<T>(values, transformed(input))) << "forward";
    plan_.inverse(values);
    ASSERT_TRUE(same<T>(values, reduced(input))) << "inverse of forward";
    // Forward is now trusted, and tells whether the inverse takes the same extreme inputs.
    values = input;
    plan_.inverse(values);
    ASSERT_LT(std::ranges::max(values), prime());
    plan_.forward(values);
    ASSERT_TRUE(same<T>(values, reduced(input))) << "forward of inverse";
  }

  /// For one row: straight from the definition, at so many random places, or at all if they are as many.
  void check_definition(const std::vector<T>& input, std::size_t places, std::mt19937_64& random) const {
    std::vector<T> values = input;
    plan_.forward(values);
    for (std::size_t place = 0; place < places; ++place) {
      const std::size_t k = places == shape_.n ? place : random() % shape_.n;
      const u128 expected = field_.evaluate<T>(input, field_.mul(s_, field_.pow(w_, k)));
      ASSERT_TRUE(values[position(k, shape_.n, shape_.order)] == expected) << "k = " << k;
    }
    plan_.inverse(values);
    ASSERT_TRUE(same<T>(values, reduced(input)));
  }

  [[nodiscard]] std::vector<T> multiplied(std::span<const T> a, std::span<const T> b) const {
    const std::size_t n = shape_.n;
    std::vector<T> out;
    for (std::size_t start = 0; start < a.size(); start += n) {
      const auto linear = product(a.subspan(start, n), b.subspan(start % b.size(), n));
      for (const T value : residues<T>(wrapped(linear, n, big(field_.pow(s_, n))), big(shape_.p))) {
        out.push_back(value);
      }
    }
    return out;
  }

  void check_products(const std::vector<T>& a, const std::vector<T>& b) const {
    std::vector<T> values = a;
    plan_.square(values);
    ASSERT_TRUE(same<T>(values, multiplied(a, a))) << "square";
    values = a;
    plan_.multiply(values, b);
    ASSERT_TRUE(same<T>(values, multiplied(a, b))) << "multiply";
  }

 private:
  [[nodiscard]] T prime() const { return static_cast<T>(shape_.p); }

  Shape shape_;
  Field field_;
  u128 s_;
  u128 w_;
  Ntt<T> plan_;
  testing::ScopedTrace trace_;
};

/// Calls body(T{}, bits) with one prime size for each kind of arithmetic.
template <class Body>
void for_each_arithmetic(const Body& body) {
  for (const int bits : {30, 32}) body(uint32_t{}, bits);
  for (const int bits : {30, 45, 47, 50, 60, 62, 64}) body(uint64_t{}, bits);
  body(u128{}, 128);
}

/// The same, with primes on both sides of every size at which an arithmetic could run out of room.
template <class Body>
void for_each_edge(const Body& body) {
  for (const int bits : {20, 27, 28, 29, -29, 30, -30, 31, -31, 32}) body(uint32_t{}, bits);
  for (const int bits : {20,  30, -30, 31,  32, -32, 45, -45, 46, 47,  -47, 48,  49, -49, 50,
                         -50, 51, 52,  -52, 58, 59,  60, -60, 61, -61, 62,  -62, 63, -63, 64}) {
    body(uint64_t{}, bits);
  }
  for (const int bits : {30, 64, -64, 100, 126, -126, 127, -127, 128}) body(u128{}, bits);
}

class Transform : public BackendTest {
 protected:
  SeededRandom random;
};

TEST_P(Transform, GivesTheKnownAnswersModulo17) {
  const auto check = [&]<class T>(T /*word*/) {
    const std::vector<T> input{1, 2, 3, 4, 5, 6, 7, 8};
    const Ntt<T> ntt(8, 17, {.device = device()});
    std::vector<T> values = input;
    ntt.forward(values);
    EXPECT_TRUE(same<T>(values, {2, 1, 12, 3, 13, 6, 14, 8}));
    ntt.inverse(values);
    EXPECT_TRUE(same<T>(values, input));
    values.resize(16);
    Ntt<T>(16, 17, {.device = device()}).square(values);
    EXPECT_TRUE(same<T>(values, {1, 4, 10, 3, 1, 5, 16, 1, 11, 11, 0, 11, 9, 10, 13, 0}));
  };
  check(uint32_t{});
  check(uint64_t{});
  check(u128{});
}

TEST_P(Transform, GivesTheAnswersOfPari) {
  std::ifstream file(MODULI_KNOWN_ANSWERS);
  std::vector<u128> numbers;
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line.substr(0, line.find('#')));
    for (std::string word; words >> word;) numbers.push_back(number(word.c_str()));
  }
  constexpr std::ptrdiff_t n = 16;
  constexpr std::ptrdiff_t case_size = 1 + 3 * n;
  ASSERT_EQ(std::ssize(numbers), 5 * case_size);
  for (auto first = numbers.begin(); first != numbers.end(); first += case_size) {
    const auto check = [&]<class T>(T p) {
      if (p != *first) return;
      const auto row = [&](int index) {
        return std::vector<T>(first + 1 + index * n, first + 1 + (index + 1) * n);
      };
      const Ntt<T> ntt(n, p, {.device = device()});
      std::vector<T> values = row(0);
      ntt.forward(values);
      EXPECT_TRUE(same<T>(values, row(1)));
      values = row(0);
      ntt.square(values);
      EXPECT_TRUE(same<T>(values, row(2)));
    };
    check(static_cast<uint32_t>(*first));
    check(static_cast<uint64_t>(*first));
    check(*first);
  }
}

TEST_P(Transform, TakesEveryLengthOfTinyPrimes) {
  const auto check = [&]<class T>(T p) {
    for (std::size_t n = 1; (p - 1) % n == 0; n *= 2) {
      for (const Ring ring : {Ring::cyclic, Ring::negacyclic, Ring::coset}) {
        if (ring == Ring::negacyclic && (p - 1) % (2 * n) != 0) continue;
        const Checker<T> checker({n, p, ring, Order::natural}, device());
        checker.check_transform(checker.extreme_rows(random));
        checker.check_products(checker.extreme_rows(random), random_words<T>(random, 5 * n));
      }
    }
  };
  for (const uint32_t p : {2, 3, 5, 7, 17, 257}) {
    check(p);
    check(uint64_t{p});
    check(u128{p});
  }
}

TEST_P(Transform, MatchesTheDefinitionInEveryRingAndOrder) {
  for_each_arithmetic([&]<class T>(T /*word*/, int bits) {
    for (int turn = 0; turn < 6 * 8; ++turn) {
      const Shape shape = shape_for(turn / 6, bits, turn);
      Checker<T>(shape, device()).check_definition(random_words<T>(random, shape.n), shape.n, random);
    }
  });
}

TEST_P(Transform, TakesExtremeInputsAtEveryEdgeOfPrimeSize) {
  int turn = 0;
  for_each_edge([&]<class T>(T /*word*/, int bits) {
    for (const int log_n : {0, 3, 6, 8, 11 + turn % 3}) {
      const Checker<T> checker(shape_for(log_n, bits, turn++), device());
      const std::vector<T> rows = checker.extreme_rows(random);
      checker.check_transform(rows);
      if (log_n <= 8) checker.check_products(rows, {rows.rbegin(), rows.rend()});
    }
  });
}

TEST_P(Transform, TakesEveryLength) {
  int turn = 0;
  for_each_arithmetic([&]<class T>(T /*word*/, int bits) {
    for (int log_n = 0; log_n <= (long_run() ? 21 : 16); ++log_n) {
      for (int repeat = 0; repeat < (log_n < 14 || long_run() ? 2 : 1); ++repeat) {
        const Shape shape = shape_for(log_n, bits, turn++);
        const Checker<T> checker(shape, device());
        checker.check_transform(random_words<T>(random, shape.n));
        if (repeat > 0) continue;
        checker.check_products(random_words<T>(random, shape.n), random_words<T>(random, shape.n));
      }
    }
  });
}

TEST_P(Transform, TakesLongRows) {
  int turn = 0;
  const auto check = [&]<class T>(T /*word*/, int bits, int log_n) {
    const Shape shape = shape_for(log_n, bits, turn++);
    const Checker<T> checker(shape, device());
    const std::vector<T> input = random_words<T>(random, shape.n);
    checker.check_definition(input, 2, random);

    // A product with x moves every term up by one.
    std::vector<T> values = input;
    std::vector<T> x(shape.n);
    x[1] = 1;
    checker.plan().multiply(values, x);
    ASSERT_TRUE(same<T>(std::span(values).subspan(1), checker.reduced({input.begin(), input.end() - 1})));
  };
  for_each_arithmetic([&](auto word, int bits) {
    check(word, bits, 17 + turn % 3);
    for (int log_n = 22; log_n <= 24 && long_run(); ++log_n) check(word, bits, log_n);
  });
  check(uint32_t{}, 30, 20);
  check(uint64_t{}, 50, 20);
  check(uint64_t{}, 60, 21);
}

TEST_P(Transform, TakesBatchesAtAnyAlignmentAndStaysInside) {
  int turn = 0;
  for_each_arithmetic([&]<class T>(T /*word*/, int bits) {
    for (const auto& [log_n, rows] : {std::pair{0, 4099}, {1, 77}, {2, 1031}, {4, 259}, {7, 35}, {10, 7}}) {
      const Shape shape = shape_for(log_n, bits, turn++);
      const Checker<T> checker(shape, device());
      std::vector<T> memory = random_words<T>(random, rows * shape.n + 8);
      const std::ptrdiff_t offset = 1 + turn % 3;
      const std::span values = std::span(memory).subspan(offset, rows * shape.n);
      const std::vector<T> input(values.begin(), values.end());
      std::vector<T> expected = memory;

      std::ranges::copy(checker.transformed(input), expected.begin() + offset);
      checker.plan().forward(values);
      ASSERT_TRUE(same<T>(memory, expected));

      const std::vector<T> one_row = random_words<T>(random, shape.n);
      std::ranges::copy(checker.multiplied(input, one_row), expected.begin() + offset);
      checker.plan().inverse(values);
      checker.plan().multiply(values, one_row);
      ASSERT_TRUE(same<T>(memory, expected));
    }
  });
}

TEST_P(Transform, TreatsEachRowOfALargeBatchAsItWouldAlone) {
  const auto check = [&]<class T>(T /*word*/, const Shape& shape, std::size_t rows) {
    const Checker<T> checker(shape, device());
    const std::vector<T> input = random_words<T>(random, rows * shape.n);
    const std::vector<T> others = random_words<T>(random, input.size());
    std::vector<T> batch = input;
    std::vector<T> alone = input;
    checker.plan().multiply(batch, others);
    checker.plan().forward(batch);
    for (std::size_t start = 0; start < input.size(); start += shape.n) {
      const std::span row = std::span(alone).subspan(start, shape.n);
      checker.plan().multiply(row, std::span(others).subspan(start, shape.n));
      checker.plan().forward(row);
    }
    ASSERT_TRUE(same<T>(batch, alone));
  };
  // A GPU splits a batch only when it is far larger.
  const std::size_t scale = device().is_cuda() ? 31 : 1;
  check(uint32_t{}, shape_for(16, 30, 1), 7 * scale);
  check(uint64_t{}, shape_for(15, 60, 2), 7 * scale);
  check(uint64_t{}, shape_for(13, 50, 3), 23 * scale);
}

TEST_P(Transform, MultipliesByAnOperandThatOverlapsTheOutput) {
  for (const int log_n : {3, 13}) {
    const Shape shape = shape_for(log_n, 60, 1);
    const Checker<uint64_t> checker(shape, device());
    const std::vector input = random_words<uint64_t>(random, 3 * shape.n + 1);
    const std::size_t size = 3 * shape.n;
    for (const auto& [offset, count] : {std::pair{std::size_t{0}, size}, {1, size}, {shape.n, shape.n}}) {
      std::vector memory = input;
      const std::span values = std::span(memory).first(size);
      const std::span others = std::span(memory).subspan(offset, count);
      const std::vector expected = checker.multiplied(values, others);
      checker.plan().multiply(values, others);
      EXPECT_TRUE(same<uint64_t>(values, expected)) << offset;
    }
  }
}

TEST_P(Transform, SharesAFreshPlanBetweenThreads) {
  const Shape shape = shape_for(14, 60, 1);
  const Checker<uint64_t> checker(shape, device());
  const std::vector input = random_words<uint64_t>(random, shape.n);
  std::vector<std::vector<uint64_t>> results(4, input);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (auto& values : results) threads.emplace_back([&] { checker.plan().square(values); });
  }
  for (const auto& values : results) EXPECT_TRUE(same<uint64_t>(values, checker.multiplied(input, input)));
}

TEST_P(Transform, TakesMoreThanTwoToThe32Values) {
  constexpr std::size_t size = (std::size_t{1} << 32) + (1 << 16);
  if (!long_run() || detail::host_memory_limit() < 5 * size) GTEST_SKIP() << "needs --long and 20 GiB";
  std::vector<uint32_t> values(size);
  for (const int log_n : {5, 15}) {
    const Shape shape = shape_for(log_n, 30, log_n - 1);
    const Checker<uint32_t> checker(shape, device());
    const std::vector row = random_words<uint32_t>(random, shape.n);
    for (std::size_t start = 0; start < size; start += shape.n) std::ranges::copy(row, &values[start]);
    checker.plan().forward(values);
    const std::vector expected = checker.transformed(row);
    for (std::size_t start = 0; start < size; start += shape.n) {
      ASSERT_TRUE(std::equal(expected.begin(), expected.end(), &values[start])) << start;
    }
  }
}

TEST_P(Transform, TakesTheLongestRow) {
  constexpr std::size_t n = max_transform_length;
  if (!long_run() || detail::host_memory_limit() < 32 * n) GTEST_SKIP() << "needs --long and 32 GiB";
  const Field field{3 * n + 1};
  const Ntt<uint32_t> ntt(n, field.p, {.device = device()});
  // Few terms, so that the definition is cheap.
  const std::array<std::size_t, 3> degrees{1, n / 3, n - 1};
  std::vector<uint32_t> values(n);
  for (const std::size_t degree : degrees) values[degree] = 1;
  ntt.forward(values);
  for (std::size_t k = 0; k < n; k += 1 + random() % 100'000) {
    u128 sum = 0;
    for (const std::size_t degree : degrees) sum = field.add(sum, field.pow(ntt.root(), k * degree % n));
    ASSERT_TRUE(values[k] == sum) << k;
  }
  ntt.inverse(values);
  for (const std::size_t degree : degrees) EXPECT_EQ(std::exchange(values[degree], 0), 1U);
  EXPECT_EQ(std::ranges::max(values), 0U);
}

MODULI_ON_EVERY_BACKEND(Transform);

}  // namespace
}  // namespace moduli::test
