#include "gimps/proof.hpp"

#include <gmock/gmock.h>
#include <gmpxx.h>
#include <sys/resource.h>

#include <csignal>

#include "support/backends.hpp"
#include "support/folder.hpp"

namespace moduli::gimps {
namespace {

using mersenne::Checkpoints;
using mersenne::Status;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Optional;
using testing::ThrowsMessage;

// The sums are those of the files that PRPLL writes.
constexpr std::string_view md5_10007 = "dc6324f8bed6bc6567410e231fe55db7";

ProvenTest prove(const test::Folder& folder, std::uint32_t p, int power, mersenne::TestOptions options = {}) {
  Checkpoints checkpoints(folder.path());
  options.checkpoints = &checkpoints;
  ProvenTest made = prp_with_proof(p, power, folder.path(), options);
  checkpoints.discard();
  return made;
}

class Proving : public test::BackendTest {};
MODULI_ON_EVERY_BACKEND(Proving);

TEST_P(Proving, WritesTheSameBytesAsPrpll) {
  const test::Folder folder;
  EXPECT_EQ(prove(folder, 1277, 3, {.device = device()}).proof->md5, "f552f388aa55d749a9c91dd0102545f0");
  EXPECT_EQ(prove(folder, 1279, 1, {.device = device()}).proof->md5, "2e9c5428b99f5ae6682b7f00d0a9b785");
  EXPECT_EQ(prove(folder, 10007, 5, {.device = device()}).proof->md5, md5_10007);
  EXPECT_THAT(folder.names(), ElementsAre("10007-5.proof", "1277-3.proof", "1279-1.proof"));
  const Verdict verdict = verify_proof(folder.path() / "1279-1.proof", {.device = device()});
  EXPECT_EQ(verdict.flaw, std::nullopt);
  EXPECT_EQ(verdict.result.status, Status::probable_prime);
}

class Proofs : public testing::Test {
 protected:
  Verdict verify(const std::string& bytes) {
    folder_.write("file", bytes);
    return verify_proof(folder_.path() / "file", {});
  }
  std::string made(std::uint32_t p, int power, const mersenne::TestOptions& options = {}) {
    return folder_.read(prove(folder_, p, power, options).proof->file.filename());
  }
  test::Folder folder_;
};

TEST_F(Proofs, HoldForSpansThatOverlapOrPassTheEnd) {
  for (const std::uint32_t p : {3, 5, 11, 17, 67, 131}) {
    for (const int power : {1, 2, 4, 7})
      EXPECT_EQ(verify(made(p, power)).flaw, std::nullopt) << p << ' ' << power;
  }
}

TEST_F(Proofs, NameTheKnownFactors) {
  const std::string proof = made(37, 2, {.known_factors = {"223"}});
  EXPECT_THAT(proof, HasSubstr("\nNUMBER=M37/223\n"));
  EXPECT_EQ(verify(proof).result.status, Status::probable_prime);
}

TEST_F(Proofs, AreFalseAfterAnyChange) {
  const std::string proof = made(1277, 3);
  const std::size_t first = proof.size() - std::size_t{4} * 160;
  for (std::size_t byte = first; byte < proof.size(); byte += 53) {
    std::string changed = proof;
    changed[byte] ^= 1;
    EXPECT_NE(verify(changed).flaw, std::nullopt) << byte;
  }
  for (const std::string& middle :
       {std::string(160, 0), std::string(159, '\xff') + '\x1f', std::string(160, '\xff')})
    EXPECT_THAT(verify(std::string(proof).replace(first + 160, 160, middle)).flaw,
                Optional(HasSubstr("residue 2")));
}

TEST_F(Proofs, AreRefusedByNameIfMalformed) {
  const std::string proof = made(1277, 3);
  const auto with = [&](const std::string& from, const std::string& to) {
    return std::string(proof).replace(proof.find(from), from.size(), to);
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "PRP PROOF"},
      {proof + '\n', "should have 693"},
      {with("\n", "\r\n"), "as text"},
      {with("VERSION=2", "VERSION=1"), "VERSION"},
      {with("HASHSIZE=64", "HASHSIZE=32"), "HASHSIZE"},
      {with("POWER=3", "POWER=3x2"), "7x2"},
      {with("POWER=3", "POWER=0"), "POWER"},
      {with("NUMBER", "BASE=5\nNUMBER"), "BASE"},
      {with("M1277", "F12"), "NUMBER"},
      {with("M1277", "M1275"), "not a prime"},
      {with("M1277", "M1277/7"), "does not divide"}};
  for (const auto& each : cases)
    EXPECT_THAT([&] { verify(each.first); }, ThrowsMessage<std::invalid_argument>(HasSubstr(each.second)));
  EXPECT_EQ(verify(with("NUMBER", "BASE=3\nNUMBER")).flaw, std::nullopt);
}

TEST_F(Proofs, SurviveStopsAndDamagedResidues) {
  for (int stops = 0;; ++stops) {
    ASSERT_LT(stops, 200);
    try {
      EXPECT_EQ(prove(folder_, 10007, 5, {.progress = test::stop_at_call(20)}).proof->md5, md5_10007);
      EXPECT_GT(stops, 3);
      break;
    } catch (const test::Stop&) {
      if (stops == 2) folder_.flip_bit("M10007.prp.data-5", 3000);
    }
  }
  EXPECT_THAT(folder_.names(), ElementsAre("10007-5.proof"));
}

TEST_F(Proofs, CanBeAskedForLate) {
  {
    Checkpoints checkpoints(folder_.path());
    EXPECT_THROW(mersenne::prp(10007, {.progress = test::stop_at_call(30), .checkpoints = &checkpoints}),
                 test::Stop);
  }
  EXPECT_EQ(prove(folder_, 10007, 5).proof->md5, md5_10007);
}

TEST_F(Proofs, LeaveNoResiduesWhenTheTestEndsWithoutOne) {
  EXPECT_THROW(prove(folder_, 10007, 5, {.progress = test::stop_at_call(30)}), test::Stop);
  Checkpoints checkpoints(folder_.path());
  mersenne::prp(10007, {.checkpoints = &checkpoints});
  EXPECT_THROW(prove(folder_, 10007, 6), mersenne::JobInUse);
  checkpoints.discard();
  EXPECT_THAT(folder_.names(), IsEmpty());
}

TEST_F(Proofs, NeedTheirDiskSpaceBeforeTheTestStarts) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small{20'000, limit.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(prove(folder_, 10007, 5, {.progress = test::stop_at_call(1)}), NoRoomForProof);
  setrlimit(RLIMIT_FSIZE, &limit);
  EXPECT_THAT(folder_.names(), IsEmpty());
}

TEST_F(Proofs, HaveThePowerThatPeersPick) {
  EXPECT_THAT((std::array{default_proof_power(1277), default_proof_power(59'999'999),
                          default_proof_power(136279841), default_proof_power(332192831)}),
              ElementsAre(2, 9, 10, 11));
}

// Computed with GMP and Python's hashlib.
TEST_F(Proofs, CertifyAStartValue) {
  mpz_class start;
  mpz_powm(start.get_mpz_t(), mpz_class(3).get_mpz_t(), mpz_class(mpz_class(1) << 500).get_mpz_t(),
           mpz_class((mpz_class(1) << 10007) - 1).get_mpz_t());
  std::string bytes(1251, 0);
  mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, start.get_mpz_t());
  const auto certify_with = [&](const std::string& content) {
    folder_.write("M10007.cert", content);
    return certify(10007, folder_.path() / "M10007.cert", 313, {});
  };
  EXPECT_EQ(certify_with(bytes).sha3_hash,
            "4289f02a64c1353f883ebb374e88d9059d78e07bc1aade33dc16ca2083d410b4");
  EXPECT_THROW(certify_with(bytes.substr(1)), std::invalid_argument);
  EXPECT_THROW(certify_with(std::string(1251, 0)), std::invalid_argument);
}

}  // namespace
}  // namespace moduli::gimps
