// A fill gives the single draws, on every back end, and ends where they do.
#include "moduli/random.hpp"
#include "support/backends.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

using namespace moduli::random;

class Fills : public BackendTest {
 protected:
  /// check(generator), for each kind, from a place that is not at the start of a block.
  void for_each_generator(const auto& check) {
    check(Mrg32k3a(random_()));
    check(Mrg31k3p(random_()));
    check(Lfsr113(random_()));
    check(Philox4x32(random_()).jumped_by(random_() % 4));
  }

  template <class T, class G>
  void expect_draws(G& generator, std::size_t count, const auto& fill, const auto& draw) {
    SCOPED_TRACE(std::string(decltype(G::engine)::name) + ", " + std::to_string(count) + " from " +
                 to_string(generator));
    G single = generator;
    std::vector<T> found(count + 1, 7);
    if (device().is_cuda()) {
      const DeviceArray<T> on_gpu(found);
      fill(generator, on_gpu.span().subspan(0, count));
      found = on_gpu.to_host();
    } else {
      fill(generator, std::span(found).first(count));
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (const T expected = draw(single); found[i] != expected)
        FAIL() << "value " << i << " is " << +found[i] << ", not " << +expected;
    }
    EXPECT_EQ(found.back(), 7);
    EXPECT_EQ(generator, single);
  }

  template <class T>
  void expect_integers(auto& generator, std::size_t count, i128 low, i128 high) {
    expect_draws<T>(
        generator, count, [&](auto& g, auto out) { g.fill_integers(out, low, high); },
        [&](auto& g) { return g.template integer<T>(low, high); });
  }

  template <class T>
  void expect_reals(auto& generator, std::size_t count) {
    expect_draws<T>(
        generator, count, [](auto& g, auto out) { g.fill_uniform(out); },
        [](auto& g) { return g.template uniform<T>(); });
    expect_draws<T>(
        generator, count, [](auto& g, auto out) { g.fill_normal(out); },
        [](auto& g) { return g.template normal<T>(); });
  }

  void expect_raw(auto& generator, std::size_t count) {
    expect_draws<std::uint32_t>(
        generator, count, [](auto& g, auto out) { g.fill_raw(out); }, [](auto& g) { return g.raw(); });
  }

  SeededRandom random_;
};

TEST_P(Fills, GivesTheSingleDraws) {
  for_each_generator([&](auto generator) {
    for (const std::size_t count : {0, 1, 63, 128, 513, 1153, 4096, 9001, 70'001}) {
      expect_raw(generator, count);
      expect_reals<float>(generator, count);
      expect_reals<double>(generator, count);
      expect_integers<std::int8_t>(generator, count, -128, 100);
      expect_integers<std::uint32_t>(generator, count, 0, i128{1} << 32);
      expect_integers<std::int64_t>(generator, count, -5, 1'000'000'007);
      expect_integers<std::int64_t>(generator, count, INT64_MIN, i128{3} << 61);
      expect_integers<std::uint64_t>(generator, count, 0, i128{1} << 64);
      expect_draws<int>(
          generator, count, [](auto& g, auto out) { g.fill_clrng_integers(out, INT32_MIN, INT32_MAX - 5); },
          [](auto& g) { return g.clrng_integer(INT32_MIN, INT32_MAX - 5); });
    }
  });
}

TEST_P(Fills, RunOverEveryTeamAndTheCountersCarries) {
  if (device().is_cuda()) {
    for_each_generator([&](auto generator) {
      expect_raw(generator, 11'000'001);
      expect_integers<std::uint64_t>(generator, 3'500'001, 5, UINT64_MAX - 77);
    });
  }
  for (const std::int64_t top : {0U, UINT32_MAX}) {
    Philox4x32 generator({UINT32_MAX - 700, UINT32_MAX, UINT32_MAX, top, 2});
    expect_raw(generator, 40'000);
  }
}

TEST_P(Fills, ReplaceARejectedInteger) {
  for_each_generator([&]<class G>(G generator) {
    // The width that rejects the most single draws.
    using Engine = decltype(G::engine);
    detail::IntegerRange widest;
    for (int width = 2000; width < 5000; ++width) {
      const auto range = detail::IntegerRange::of(0, width, Engine::radix);
      if (range.draws == 1 && range.excess > widest.excess) widest = range;
    }
    while (generator.raw() - Engine::least_raw >= widest.excess) {
    }
    generator.jump(-1);
    EXPECT_EQ(G(generator).integer(0, widest.width),
              generator.jumped_by(16'677'181'699'666'570).integer(0, widest.width));
    generator.jump(-40'000);
    expect_integers<int>(generator, 50'000, 0, widest.width);
  });
}

TEST_P(Fills, FollowTheOutputsStrides) {
  Mrg32k3a generator(random_());
  Mrg32k3a single = generator;
  std::vector<double> out(600);
  generator.fill_uniform(RealOutput(Reals(shaped(out, {20, 30}).bits.swapped(0, 1))), device());
  for (std::size_t i = 0; i < out.size(); ++i) ASSERT_EQ(out[i % 20 * 30 + i / 20], single.uniform());
  std::vector<int> narrow(3);
  EXPECT_THROW(generator.fill_raw(narrow, device()), std::invalid_argument);
  EXPECT_THROW(generator.fill_integers(narrow, 0, 1LL << 40, device()), std::invalid_argument);
  EXPECT_EQ(generator, single);
}

TEST_P(Fills, MakeStreamsAndDrawAcrossThem) {
  for_each_generator([&]<class G>(const G& seed) {
    for (const auto& [count, rows] : {std::pair<std::size_t, std::size_t>{300, 3}, {19, 2200}}) {
      std::vector<typename G::State> states(count);
      seed.fill_states(states);
      std::vector<float> first(count * rows);
      std::vector<double> second(count * rows);
      fill_uniform_across(states, first, device());
      if (device().is_cuda()) {
        fill_uniform_across(DeviceArray<typename G::State>(states), second);
      } else {
        fill_uniform_across(states, second);
      }
      for (std::size_t s = 0; s < count; ++s) {
        G single = seed.jumped_by(G::stream_spacing().times(s));
        for (std::size_t i = 0; i < rows; ++i)
          ASSERT_EQ(first[i * count + s], single.template uniform<float>());
        for (std::size_t i = 0; i < rows; ++i) ASSERT_EQ(second[i * count + s], single.uniform());
      }
    }
  });
}

TEST_P(Fills, PassTwoTo32Values) {
  if (!long_run() || !device().is_cuda()) GTEST_SKIP() << "it needs ./test --long and a GPU";
  const DeviceArray<std::uint32_t> out((std::size_t{1} << 32) + 1001);
  for_each_generator([&](auto generator) {
    generator.fill_raw(out);
    std::uint32_t last = 0;
    detail::device_copy(&last, out.data() + out.size() - 1, sizeof last);
    EXPECT_EQ(last, generator.jumped_by(-1).raw());
  });
}

MODULI_ON_EVERY_BACKEND(Fills);

}  // namespace
}  // namespace moduli::test
