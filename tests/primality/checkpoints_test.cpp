#include <gmock/gmock.h>
#include <gmpxx.h>
#include <sys/resource.h>

#include <csignal>

#include "moduli/mersenne.hpp"
#include "support/folder.hpp"

namespace moduli::mersenne {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

// 2^9973 - 1 is composite. Its residues were computed with GMP.
constexpr std::uint32_t p = 9973;
constexpr std::uint64_t ll_res64 = 0x18157db4bc99e72a;
constexpr std::uint64_t prp_res64 = 0x36ea61ae9ebcde07;

class Resuming : public testing::Test {
 protected:
  /// Returns the first step that it reported.
  std::uint64_t run_until(std::uint64_t step, const mersenne::Test& method = prp,
                          Device device = Device::cpu()) {
    Checkpoints checkpoints(folder_.path());
    std::optional<std::uint64_t> first;
    const auto progress = [&](std::uint64_t done, std::uint64_t /*total*/) {
      first = first.value_or(done);
      if (done >= step) throw test::Stop{};
    };
    EXPECT_THROW(method(p, options(checkpoints, progress, device)), test::Stop);
    return first.value_or(0);
  }

  TestResult finish(const mersenne::Test& method = prp, double every = 300) {
    Checkpoints checkpoints(folder_.path(), every);
    TestResult result = method(p, options(checkpoints, {}, Device::cpu()));
    checkpoints.discard();
    return result;
  }

  TestOptions options(Checkpoints& checkpoints, decltype(TestOptions::progress) progress, Device device) {
    return {.device = device,
            .progress = std::move(progress),
            .checkpoints = &checkpoints,
            .notice = [this](const std::string& message) { notices_.push_back(message); }};
  }

  test::Folder folder_;
  std::vector<std::string> notices_;
};

TEST_F(Resuming, GoesOnFromEveryStopOnAnyDevice) {
  for (const auto& [method, res64] :
       {std::pair<mersenne::Test, std::uint64_t>{prp, prp_res64}, {lucas_lehmer, ll_res64}}) {
    run_until(1, method);
    for (std::uint64_t step = 500; step < 4000; step += 1500) {
      run_until(step, method, gpus().empty() ? Device::cpu() : Device::cuda());
      EXPECT_GT(run_until(step, method), step);
    }
    run_until(9900, method);
    run_until(9900, method);
    const TestResult result = finish(method);
    EXPECT_EQ(result.res64, res64);
    EXPECT_EQ(result.errors, 0);
    EXPECT_THAT(folder_.names(), IsEmpty());
  }
  EXPECT_THAT(notices_, IsEmpty());
}

TEST_F(Resuming, KeepsAFinishedJobUntilItIsDiscarded) {
  run_until(100);
  {
    Checkpoints checkpoints(folder_.path());
    prp(p, options(checkpoints, {}, Device::cpu()));
  }
  Checkpoints checkpoints(folder_.path());
  EXPECT_EQ(prp(p, options(checkpoints, test::stop_at_call(1), Device::cpu())).res64, prp_res64);
}

TEST_F(Resuming, FallsBackPastAnyDamage) {
  for (const std::uint64_t step : {1000, 2000, 3000, 4000}) run_until(step);
  const std::string newest = "M9973.prp.checkpoint";
  ASSERT_THAT(folder_.names(), ElementsAre(newest, newest + ".1", newest + ".2"));
  const std::string sound = folder_.read(newest);
  const std::string older = folder_.read(newest + ".1");
  std::vector<std::string> damaged = {"", sound.substr(0, 1000), sound.substr(0, 1001),
                                      std::string(sound.size(), 0)};
  for (const std::size_t byte : {0UL, 18UL, 33UL, 2000UL, sound.size() - 1})
    damaged.emplace_back(sound).at(byte) ^= 2;
  for (const std::string& bytes : damaged) {
    folder_.write(newest, bytes);
    folder_.write(newest + ".1", older);
    notices_.clear();
    EXPECT_GT(run_until(1), 3000);
    EXPECT_THAT(notices_, ElementsAre(HasSubstr("damaged")));
  }
  for (const std::string& name : folder_.names()) folder_.write(name, "");
  EXPECT_EQ(finish().res64, prp_res64);
  EXPECT_THAT(notices_, Contains(HasSubstr("Starting again")));
}

// By the format in docs/mersenne.md, with no code of the library's.
std::string checkpoint(std::string header, const std::vector<mpz_class>& numbers) {
  header.resize(header.size() / 8 * 8 + 7, ' ');
  std::string bytes = header + '\n';
  const auto append = [&bytes](std::uint64_t word) { bytes.append(reinterpret_cast<const char*>(&word), 8); };
  for (const mpz_class& number : numbers) {
    const auto size = static_cast<mp_size_t>(mpz_size(number.get_mpz_t()));
    append(size);
    for (mp_size_t i = 0; i < size; ++i) append(mpz_getlimbn(number.get_mpz_t(), i));
  }
  mpz_class whole;
  mpz_import(whole.get_mpz_t(), bytes.size(), -1, 1, 0, 0, bytes.data());
  append(mpz_fdiv_ui(whole.get_mpz_t(), UINT64_MAX - 58));
  return bytes;
}

TEST_F(Resuming, ReadsVersionOne) {
  // Within a stretch of blocks of two from step 1: x(1) = 9, x(4) = 3^16, and the product is x(1) x(3).
  folder_.write("M9973.prp.checkpoint",
                checkpoint("moduli checkpoint 1 M9973.prp", {5, 1, 9, 4, 2, 9, 43046721, 59049}));
  folder_.write("M9973.ll.checkpoint",
                checkpoint("moduli checkpoint 1 M9973.ll", {6, 1, 14, 3, 37634, 1234}));
  const TestResult fermat = finish(prp);
  EXPECT_EQ(fermat.res64, prp_res64);
  EXPECT_EQ(fermat.errors, 5);
  const TestResult lucas = finish(lucas_lehmer);
  EXPECT_EQ(lucas.res64, ll_res64);
  EXPECT_EQ(lucas.errors, 6);
  EXPECT_EQ(lucas.shift, 1234);
}

TEST_F(Resuming, LeavesALaterVersionAlone) {
  const std::string later = checkpoint("moduli checkpoint 2 M9973.prp", {1});
  folder_.write("M9973.prp.checkpoint", later);
  EXPECT_THAT([&] { finish(); }, ThrowsMessage<std::invalid_argument>(HasSubstr("later version")));
  EXPECT_EQ(folder_.read("M9973.prp.checkpoint"), later);
}

TEST_F(Resuming, AFullDiskCostsNeitherTheRunNorTheEarlierFiles) {
  run_until(2000);
  const std::string before = folder_.read("M9973.prp.checkpoint");
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small{1000, limit.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  Checkpoints checkpoints(folder_.path(), 0);
  const TestResult result = prp(p, options(checkpoints, {}, Device::cpu()));
  setrlimit(RLIMIT_FSIZE, &limit);
  EXPECT_EQ(result.res64, prp_res64);
  EXPECT_EQ(result.errors, 0);
  EXPECT_THAT(notices_, ElementsAre(HasSubstr("no checkpoint was saved")));
  EXPECT_EQ(folder_.read("M9973.prp.checkpoint"), before);
  EXPECT_THAT(folder_.names(), ElementsAre("M9973.prp.checkpoint", "M9973.prp.lock"));
}

TEST_F(Resuming, ASecondRunOfOneJobIsRefused) {
  Checkpoints first(folder_.path());
  bool tried = false;
  const auto meanwhile = [&](std::uint64_t /*done*/, std::uint64_t /*total*/) {
    if (std::exchange(tried, true)) return;
    EXPECT_THROW(finish(prp), JobInUse);
    EXPECT_EQ(finish(lucas_lehmer).res64, ll_res64);
  };
  EXPECT_EQ(prp(p, options(first, meanwhile, Device::cpu())).res64, prp_res64);
  EXPECT_TRUE(tried);
}

TEST_F(Resuming, APartialRunReadsAndLeavesNoFile) {
  run_until(2000);
  const auto before = folder_.names();
  Checkpoints checkpoints(folder_.path(), 0);
  EXPECT_EQ(prp(p, {.iterations = 2, .checkpoints = &checkpoints}).res64, 81);
  EXPECT_EQ(prp(p, {.iterations = p, .checkpoints = &checkpoints}).res64, prp_res64);
  checkpoints.discard();
  EXPECT_EQ(folder_.names(), before);
}

}  // namespace
}  // namespace moduli::mersenne
