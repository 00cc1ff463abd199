// Chains on an engine that goes wrong, against GMP.
#include <gmock/gmock.h>

#include <set>

#include "primality/checked.hpp"
#include "support/backends.hpp"
#include "support/folder.hpp"
#include "support/seed.hpp"

namespace moduli::detail {
namespace {

constexpr std::uint32_t p = 11213;

/// After each run, `spoil` may change the residue. It is told of the steps so far, repeated ones included.
class FaultyEngine final : public MersenneEngine {
 public:
  using Spoil = std::function<void(std::uint64_t before, std::uint64_t after, mpz_class& x)>;

  FaultyEngine(Device device, Spoil spoil)
      : MersenneEngine(p, {}, device),
        sound_(engine_for(p, {device}, 0, gerbicz_room)),
        spoil_(std::move(spoil)) {}

  void run(std::span<const Step> steps) override {
    sound_->run(steps);
    mpz_class x = detail::get(*sound_);
    spoil_(steps_, steps_ + steps.size(), x);
    steps_ += steps.size();
    detail::set(*sound_, x);
  }
  void set(std::span<const std::uint64_t> limbs) override { sound_->set(limbs); }
  void get(std::span<std::uint64_t> limbs) const override { sound_->get(limbs); }
  void keep(int operand) override { sound_->keep(operand); }
  void save(int slot) override { sound_->save(slot); }
  void load(int slot) override { sound_->load(slot); }
  [[nodiscard]] std::size_t bytes(Room room) const override { return sound_->bytes(room); }
  void reserve(Room room) override { sound_->reserve(room); }

 private:
  std::unique_ptr<MersenneEngine> sound_;
  Spoil spoil_;
  std::uint64_t steps_ = 0;
};

FaultyEngine::Spoil flip_at(const std::set<std::uint64_t>& steps, std::uint64_t bit) {
  return [=](std::uint64_t before, std::uint64_t after, mpz_class& x) {
    if (steps.upper_bound(before) != steps.upper_bound(after)) mpz_combit(x.get_mpz_t(), bit);
  };
}

FaultyEngine::Spoil zero_at(std::uint64_t step) {
  return [step](std::uint64_t before, std::uint64_t after, mpz_class& x) {
    if (before < step && step <= after) x = 0;
  };
}

class Faults : public testing::TestWithParam<Device> {
 protected:
  void SetUp() override {
    if (GetParam().is_cuda() && gpus().empty()) GTEST_SKIP() << "no GPU";
  }
  // 2^11213 - 1 is prime, so these are 9 and 0.
  static ChainEnd prp(const FaultyEngine::Spoil& spoil, const Milestones& milestones = {}) {
    FaultyEngine engine(GetParam(), spoil);
    Supervisor supervisor("", nullptr, {}, {});
    return checked_squarings(engine, supervisor, 3, p, milestones);
  }
  static ChainEnd lucas_lehmer(const FaultyEngine::Spoil& spoil, std::uint32_t shift) {
    FaultyEngine engine(GetParam(), spoil);
    Supervisor supervisor("", nullptr, {}, {});
    return checked_lucas_lehmer(engine, supervisor, shift);
  }
};
INSTANTIATE_TEST_SUITE_P(On, Faults, testing::Values(Device::cpu(), Device::cuda()),
                         [](const auto& instance) { return instance.param.is_cuda() ? "cuda" : "cpu"; });

TEST_P(Faults, GerbiczCatchesEveryFlip) {
  test::SeededRandom random;
  // The last ones fall on the end of the chain, on its products and on the checks themselves.
  for (const std::uint64_t step :
       {1UL, 1 + random() % p, 11200UL, 11224UL, 11300UL, 11408UL, 11440UL, 11480UL}) {
    const ChainEnd end = prp(flip_at({step}, random() % p));
    EXPECT_TRUE(end.residue == 9) << step;
    EXPECT_EQ(end.errors, 1) << step;
  }
}

TEST_P(Faults, GerbiczCatchesZero) {
  const ChainEnd end = prp(zero_at(5000));
  EXPECT_TRUE(end.residue == 9);
  EXPECT_EQ(end.errors, 1);
}

TEST_P(Faults, ShorterStretchesGetPastFrequentFaults) {
  std::set<std::uint64_t> steps;
  for (std::uint64_t step = 1000; step < 200'000; step += 3000) steps.insert(step);
  mpz_class milestone;
  const ChainEnd end =
      prp(flip_at(steps, 77), {{6000}, [&](auto /*iteration*/, const auto& x) { milestone = x; }});
  EXPECT_TRUE(end.residue == 9);
  EXPECT_GE(end.errors, 3);
  mpz_class expected;
  mpz_powm(expected.get_mpz_t(), mpz_class(3).get_mpz_t(), mpz_class(mpz_class(1) << 6000).get_mpz_t(),
           mersenne_number(p).get_mpz_t());
  EXPECT_TRUE(milestone == expected);
}

TEST_P(Faults, ABrokenDeviceIsAnError) {
  const auto always = [](auto /*before*/, auto /*after*/, mpz_class& x) { x = 0; };
  EXPECT_THROW(prp(always), mersenne::HardwareFault);
  EXPECT_THROW(lucas_lehmer([](auto, auto, mpz_class& x) { x = 2; }, 0), mersenne::HardwareFault);
}

TEST_P(Faults, JacobiCatchesAboutHalfOfAllFlips) {
  test::SeededRandom random;
  int caught = 0;
  for (int i = 0; i < 40; ++i) {
    const ChainEnd end = lucas_lehmer(flip_at({1 + random() % (p - 2)}, random() % p), random() % p);
    EXPECT_EQ(end.residue == 0, end.errors != 0);
    caught += static_cast<int>(end.errors);
  }
  EXPECT_GE(caught, 6);
}

TEST_P(Faults, JacobiCatchesZero) {
  const ChainEnd end = lucas_lehmer(zero_at(5000), 1234);
  EXPECT_TRUE(end.residue == 0);
  EXPECT_EQ(end.errors, 1);
}

}  // namespace
}  // namespace moduli::detail
