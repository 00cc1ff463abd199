// How the floating array calls treat shapes, strides, types, overlap and the caller's rounding mode.
#include <gmock/gmock.h>

#include <cfenv>

#include "ieee/calls.hpp"

namespace moduli::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class RealArrays : public BackendTest {
 protected:
  template <class T>
  std::vector<T> values(std::size_t count) {
    std::vector<T> drawn(count);
    for (T& x : drawn) x = std::uniform_real_distribution<T>(-100, 100)(random_);
    return drawn;
  }

  /// Runs work(span) on the array where it lies on the test's device.
  template <class T>
  void in_place(std::vector<T>& array, const auto& work) {
    if (!device().is_cuda()) return work(std::span(array));
    const DeviceArray<T> on_gpu(array);
    work(on_gpu.span());
    array = on_gpu.to_host();
  }

  template <class T>
  void check_lengths() {
    for (const std::size_t n : {0, 1, 3, 4, 31, 63, 64, 65, 1023, 1025, 2100, (1 << 20) + 4 + 1}) {
      for (const std::size_t offset : {0, 1}) {
        const std::size_t pitch = (n + 3) / 4 * 4;
        const std::vector<T> before = values<T>(3 * pitch + 9);
        std::vector<T> after = before;
        std::vector<T> expected = before;
        for (std::size_t i = 0; i < n; ++i)
          expected[2 * pitch + offset + i] = ieee::fmod(before[i], before[pitch + i]);
        in_place(after, [&](auto all) {
          ieee::fmod(all.subspan(0, n), all.subspan(pitch, n), all.subspan(2 * pitch + offset, n));
        });
        // A divisor may be 0.
        ASSERT_TRUE(std::ranges::equal(after, expected, same<T>)) << n << " from " << offset;
      }
    }
  }

  SeededRandom random_;
};

TEST_P(RealArrays, WritesExactlyTheOutputAtAnyLengthAndAlignment) {
  check_lengths<float>();
  check_lengths<double>();
}

TEST_P(RealArrays, BroadcastsAndTransposes) {
  for (const auto& [rows, columns] : {std::pair<std::size_t, std::size_t>{5, 3}, {70, 140}, {150, 601}}) {
    const std::vector<float> x = values<float>(rows * columns);
    const std::vector<float> y = values<float>(rows);
    std::vector<float> out(x.size());
    std::vector<int> quotients(x.size());
    const Reals turned(shaped(x, {columns, rows}).bits.swapped(0, 1));
    ieee::remquo(turned, shaped(y, {rows, 1}), shaped(out, {rows, columns}),
                 shaped(quotients, {rows, columns}), device());
    for (std::size_t i = 0; i < out.size(); ++i) {
      int quotient = 0;
      ASSERT_EQ(out[i], ieee::remquo(x[i % columns * rows + i / columns], y[i / columns], &quotient));
      ASSERT_EQ(quotients[i], quotient);
    }
  }
}

TEST_P(RealArrays, OutputsMayOverlapInputs) {
  constexpr std::size_t n = 5000;
  for (const std::size_t shift : {0, 1, 100}) {
    const std::vector<double> before = values<double>(2 * n + shift);
    std::vector<double> after = before;
    in_place(after, [&](auto all) {
      ieee::modf(all.subspan(0, n), all.subspan(n + shift, n), all.subspan(shift, n));
    });
    for (std::size_t i = 0; i < n; ++i) {
      ASSERT_EQ(after[shift + i], std::trunc(before[i]));
      ASSERT_EQ(after[n + shift + i], before[i] - std::trunc(before[i]));
    }
  }
}

TEST_P(RealArrays, NumbersTakeTheArraysTypeAndFloatsWiden) {
  const std::vector<float> floats = {1, 2.5F};
  const std::vector<double> doubles = {0.1, 0.1};
  std::vector<float> narrow(2);
  std::vector<double> wide(2);
  ieee::fmod(floats, 0.1, narrow, device());
  EXPECT_THAT(narrow, ElementsAre(std::fmod(1.0F, 0.1F), std::fmod(2.5F, 0.1F)));
  ieee::fmod(floats, doubles, wide, device());
  EXPECT_THAT(wide, ElementsAre(std::fmod(1.0, 0.1), std::fmod(2.5, 0.1)));
  ieee::floor_mod(-1, 3, narrow, device());
  EXPECT_THAT(narrow, ElementsAre(2, 2));
}

TEST_P(RealArrays, IgnoresAndKeepsTheCallersRoundingMode) {
  const std::vector<double> x = values<double>(100);
  std::vector<double> expected(x.size());
  std::vector<double> found(x.size());
  const std::vector<float> thousand = {1000};
  std::vector<float> rest(1);
  angles::wrap(x, expected, device());
  std::fesetround(FE_DOWNWARD);
  ieee::fmod(thousand, 0.1, rest, device());
  angles::wrap(x, found, device());
  const volatile double tiny = 1e-30;
  const volatile double difference = 1 - tiny;
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(found, expected);
  EXPECT_EQ(rest[0], std::fmod(1000.0F, 0.1F));
  EXPECT_LT(difference, 1);
}

TEST_P(RealArrays, RefusesOutputsThatDoNotFit) {
  const std::vector<double> x(4, 1.5);
  std::vector<double> out(4, 7), shorter(3);
  std::vector<float> floats(4);
  std::vector<int> ints(4);
  const auto refuses = [](const auto& call, const char* cause) {
    EXPECT_THAT(call, ThrowsMessage<std::invalid_argument>(HasSubstr(cause)));
  };
  refuses([&] { ieee::trunc(x, shorter, device()); }, "does not fit an output of shape (3,)");
  refuses([&] { ieee::trunc(x, floats, device()); }, "give one of float64");
  refuses([&] { ieee::lrint(x, ints, device()); }, "give one of int64");
  refuses([&] { ieee::modf(x, out, shorter, device()); }, "give both the same");
  refuses([&] { ieee::modf(x, out, out, device()); }, "overlap");
  EXPECT_THAT(out, testing::Each(7));
}

MODULI_ON_EVERY_BACKEND(RealArrays);

}  // namespace
}  // namespace moduli::test
