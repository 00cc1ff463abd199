// The generators of the core: known answers, jumps, streams and saved text.
#include <gmock/gmock.h>

#include <fstream>
#include <random>
#include <sstream>

#include "moduli/random.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

using namespace moduli::random;
using testing::HasSubstr;
using testing::ThrowsMessage;

static_assert(std::uniform_random_bit_generator<Mrg31k3p> &&
              std::uniform_random_bit_generator<Philox4x32::State>);
static_assert(Mrg32k3a().stream(1000).raw() == 3567012297 && Lfsr113().stream(1000).raw() == 263012446);

template <class G>
class Streams : public testing::Test {
 protected:
  using Engine = decltype(G::engine);

  /// The rest of each line of known answers that starts so.
  static std::vector<std::istringstream> answers(const std::string& kind) {
    std::ifstream file(MODULI_KNOWN_ANSWERS);
    const std::string start = kind + ' ' + Engine::name + ' ';
    std::vector<std::istringstream> lines;
    for (std::string line; std::getline(file, line);) {
      if (line.starts_with(start)) lines.emplace_back(line.substr(start.size()));
    }
    EXPECT_GE(lines.size(), 3);
    return lines;
  }

  static void expect_three(std::istream& line, G generator, const auto& draw) {
    for (int i = 0; i < 3; ++i) {
      std::string expected;
      line >> expected;
      EXPECT_EQ(static_cast<double>(draw(generator)), std::stod(expected));
    }
  }

  SeededRandom random_;
};

using Generators = testing::Types<Mrg32k3a, Mrg31k3p, Lfsr113, Philox4x32>;
TYPED_TEST_SUITE(Streams, Generators);

TYPED_TEST(Streams, HaveClrngsDraws) {
  for (auto& line : this->answers("draws")) {
    int stream = 0, substream = 0;
    line >> stream >> substream;
    const auto generator = TypeParam().stream(stream).substream(substream);
    this->expect_three(line, generator, [](auto& g) { return g.raw(); });
    this->expect_three(line, generator, [](auto& g) { return g.uniform(); });
    this->expect_three(line, generator, [](auto& g) { return g.template uniform<float>(); });
    this->expect_three(line, generator, [](auto& g) { return g.clrng_integer(-1'000'000, 1'000'000); });
    this->expect_three(line, generator, [](auto& g) { return g.template clrng_integer<float>(1, 6); });
  }
}

TYPED_TEST(Streams, HaveTheKnownJumps) {
  using Jump = typename TypeParam::Jump;
  for (auto& line : this->answers("jump")) {
    int exponent = 0, count = 0;
    line >> exponent >> count;
    const Jump jump = Jump((exponent > 0) - (exponent < 0)).doubled(std::abs(exponent)) + Jump(count);
    this->expect_three(line, TypeParam().jumped_by(jump), [](auto& g) { return g.raw(); });
  }
}

TYPED_TEST(Streams, JumpAsTheyStep) {
  const TypeParam start(this->random_());
  TypeParam stepped = start;
  for (int n = 0; n < 300; ++n, stepped.raw()) {
    ASSERT_EQ(start.jumped_by(n), stepped) << n;
    ASSERT_EQ(stepped.jumped_by(-n), start) << n;
  }
  EXPECT_NE(start, stepped);
  EXPECT_THROW(static_cast<void>(TypeParam::stream_spacing().times(-1)), std::invalid_argument);
}

TYPED_TEST(Streams, CountFromTheirStartsAndRewind) {
  const TypeParam seed(this->random_());
  TypeParam generator = seed.stream(5).jumped_by(99).stream(2).substream(7).jumped_by(3).substream(1);
  const auto second_stream = seed.jumped_by(TypeParam::stream_spacing().times(2));
  EXPECT_EQ(generator, second_stream.jumped_by(TypeParam::substream_spacing()));
  generator.raw();
  generator.next_substream();
  EXPECT_EQ(generator, seed.stream(2).substream(2));
  generator.raw();
  generator.rewind_substream();
  EXPECT_EQ(generator, seed.stream(2).substream(2));
  generator.rewind_stream();
  EXPECT_EQ(generator, second_stream);
}

TYPED_TEST(Streams, EndWithThePeriod) {
  using Kind = typename TestFixture::Engine;
  constexpr std::uint64_t substreams = std::uint64_t{1} << (Kind::stream_bits - Kind::substream_bits);
  TypeParam last = TypeParam().stream(Kind::streams - 1).substream(substreams - 1);
  EXPECT_THROW(last.next_substream(), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(last.stream(Kind::streams)), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(last.stream(-1)), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(last.substream(substreams)), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(last.substream(-1)), std::invalid_argument);
}

TYPED_TEST(Streams, GiveUniformBitsAndIntegers) {
  TypeParam generator(this->random_());
  constexpr int n = 20'000;
  int ones[64] = {};
  int thirds = 0;
  for (int i = 0; i < n; ++i) {
    const std::uint64_t words =
        generator.template bits<std::uint64_t>() & (std::uint64_t{generator()} << 32 | generator());
    for (int bit = 0; bit < 64; ++bit) ones[bit] += static_cast<int>(words >> bit & 1);
    // A bare remainder would give this third twice its share.
    thirds += generator.template integer<std::uint64_t>(0, 3ULL << 62) < 1ULL << 62 ? 1 : 0;
  }
  for (const int count : ones) EXPECT_NEAR(count, n / 4., 400);
  EXPECT_NEAR(thirds, n / 3., 400);
  EXPECT_THROW(generator.integer(3, 3), std::invalid_argument);
  EXPECT_THROW(generator.template integer<std::int8_t>(0, 129), std::invalid_argument);
}

TYPED_TEST(Streams, AreSavedWhole) {
  TypeParam generator = TypeParam(this->random_()).stream(3).spawn().substream(2);
  generator.spawn();
  generator.raw();
  const std::string text = save(generator);
  auto loaded = load<TypeParam>(text);
  EXPECT_EQ(loaded, generator);
  EXPECT_EQ(loaded.stream(1), generator.stream(1));
  EXPECT_EQ(loaded.substream(1), generator.substream(1));
  EXPECT_EQ(loaded.spawn(), generator.spawn());
  for (std::size_t length = 0; length < text.size(); ++length) {
    EXPECT_THROW(load<TypeParam>(text.substr(0, length)), std::invalid_argument) << length;
  }
}

TEST(SavedGenerator, OpensFormat1AndNamesALaterOne) {
  const std::string rest =
      " lfsr113 state 2 8 16 128 seed 987654321 987654321 987654321 987654321 stream 3 9 17 129 substream 4 "
      "16 32 256 index 5 children 0 stream-bits 90 range-bits 55 end";
  auto generator = load<Lfsr113>("moduli-random 1" + rest);
  EXPECT_EQ(to_string(generator), "2 8 16 128");
  EXPECT_EQ(generator.stream(0), Lfsr113());
  EXPECT_EQ(to_string(generator.substream(0)), "3 9 17 129");
  generator.rewind_substream();
  EXPECT_EQ(to_string(generator), "4 16 32 256");
  EXPECT_THAT([&] { load<Lfsr113>("moduli-random 2" + rest); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("format 2")));
  EXPECT_THAT([&] { load<Mrg32k3a>("moduli-random 1" + rest); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("not one of mrg32k3a")));
}

/// Philox's counter shows where each range starts.
TEST(Spawning, GivesRangesThatDoNotMeet) {
  const auto position = [](const Philox4x32& g) {
    return (u128{g.word(3)} << 96 | u128{g.word(2)} << 64 | u128{g.word(1)} << 32 | g.word(0)) - 1;
  };
  SeededRandom random;
  std::vector<Philox4x32> family = {Philox4x32()};
  while (family.size() < 3000) {
    Philox4x32& parent = family[random() % 2 == 0 ? random() % family.size()
                                                  : random() % std::min<std::size_t>(family.size(), 3)];
    if (parent.marks.range_bits > 60) family.push_back(parent.spawn());
  }
  std::ranges::sort(family, {}, position);
  family.push_back(Philox4x32().stream(1));
  for (std::size_t i = 0; i + 1 < family.size(); ++i) {
    const u128 own_blocks = u128{1} << (family[i].marks.range_bits - 3);
    ASSERT_TRUE(position(family[i]) + own_blocks <= position(family[i + 1])) << i;
  }
  Philox4x32 deep;
  for (int depth = 0; depth < 35; ++depth) deep = deep.spawn();
  EXPECT_THROW(deep.spawn(), std::invalid_argument);
}

TEST(Uniforms, StayInsideTheirInterval) {
  auto philox = Philox4x32().jumped_by(28'454'922);
  EXPECT_EQ(Philox4x32(philox).raw(), 4294967166);
  EXPECT_EQ(Philox4x32(philox).clrng_integer<float>(1, 6), 6);
  EXPECT_EQ(philox.uniform<float>(), 1 - 0x1p-24F);
  using Single = detail::Single<double>;
  EXPECT_GT(detail::Lfsr113Engine::unit_double<Single>(0).value, 0);
  EXPECT_GT(detail::Lfsr113Engine::unit_float<Single>(0).value, 0);
  EXPECT_LT(detail::fine_uniform<Single>(1 - 0x1p-33, 1 - 0x1p-33).value, 1);
  for (std::uint64_t raw = 1; raw >> 32 == 0; raw += long_run() ? 1 : 1 + raw / 100'000) {
    const auto real = static_cast<double>(raw);
    if (detail::Lfsr113Engine::unit_double<Single>(real).value != real / (0x1p32 + 1)) FAIL() << raw;
  }
}

TEST(Normals, InvertTheDistributionInEveryTail) {
  for (double p = 0x1p-60; p < 0.5; p *= 1.01) {
    const long double x = detail::normal_quantile<detail::Single<double>>(p).value;
    // The error in p, over the density.
    const long double error =
        (std::erfc(-x / std::sqrt(2.0L)) / 2 - p) / (std::exp(-x * x / 2) / std::sqrt(2 * std::acos(-1.0L)));
    ASSERT_LT(std::abs(error), 1e-15 * std::max(-x, 1.0L)) << p;
  }
}

}  // namespace
}  // namespace moduli::test
