// The known answers are from GMP, PARI/GP and PRPLL.
#include <gmpxx.h>
#include <sys/resource.h>

#include <csignal>

#include "gimps/work_fixture.hpp"

namespace moduli::gimps {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using test::Stop;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::MatchesRegex;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

const std::string aid = "FA4E62ADD3E4B7934D6CF3EA874AD028";

class Work : public WorkFixture {
 protected:
  /// The line's one result, less the fields that change from run to run.
  json result_of(const std::string& line) {
    fs::remove(path() / "results.json.txt");
    write("worktodo.txt", line);
    run();
    EXPECT_EQ(read("worktodo.txt"), "");
    EXPECT_EQ(results().size(), 1) << testing::PrintToString(notices_);
    json result = results().at(0);
    EXPECT_EQ(result["program"]["name"], "moduli");
    EXPECT_TRUE(result["program"]["version"].is_string());
    EXPECT_THAT(result.value("timestamp", ""), MatchesRegex("2[0-9]{3}-..-.. ..:..:.."));
    EXPECT_EQ(result["fft-length"].is_number(), result["worktype"] != "TF");
    for (const char* name : {"program", "timestamp", "fft-length"}) result.erase(name);
    return result;
  }

  /// Once, in the first job.
  void in_mid_job(const std::function<void()>& action) {
    options_.progress = [action, done = false](auto...) mutable {
      if (!std::exchange(done, true)) action();
    };
  }
};

mpz_class power_of_three(const mpz_class& exponent, unsigned p) {
  const mpz_class mersenne = (mpz_class(1) << p) - 1;
  mpz_class power = 3;
  mpz_powm(power.get_mpz_t(), power.get_mpz_t(), exponent.get_mpz_t(), mersenne.get_mpz_t());
  return power;
}

TEST_F(Work, ReportsLucasLehmerTests) {
  json result = result_of("DoubleCheck=" + aid + ",4099,60,1");
  EXPECT_LT(result.at("shift-count"), 4099);
  result.erase("shift-count");
  EXPECT_EQ(result, json({{"status", "C"},
                          {"exponent", 4099},
                          {"worktype", "LL"},
                          {"aid", aid},
                          {"res64", "803da1c04d0b66ed"},
                          {"error-code", "00000000"}}));
  EXPECT_EQ(result_of("Test=4423")["status"], "P");
  EXPECT_EQ(result_of("Test=2")["status"], "P");
  EXPECT_THAT(names(), ElementsAre("results.json.txt", "worktodo.txt"));
}

TEST_F(Work, ReportsPrpTestsWithProofs) {
  options_.proof_power = 3;
  EXPECT_EQ(
      result_of("PRP=1,2,1277,-1")["proof"],
      json({{"version", 2}, {"power", 3}, {"hashsize", 64}, {"md5", "f552f388aa55d749a9c91dd0102545f0"}}));
  EXPECT_EQ(read("proof/1277-3.proof").size(), 693);
  options_.proof_power = {};
  EXPECT_EQ(result_of("PRP=1279")["proof"]["power"], 2);
  EXPECT_EQ(result_of("PRP=2")["status"], "P");
  EXPECT_THAT(names(), ElementsAre("proof", "results.json.txt", "worktodo.txt"));
}

TEST_F(Work, KeepsTheProofForOtherKnownFactors) {
  write("worktodo.txt", "PRP=131\nPRP=1,2,131,-1,\"263\"\n");
  run();
  EXPECT_THAT(read("proof/131-1-1.proof"), HasSubstr("NUMBER=M131\n"));
  EXPECT_THAT(read("proof/131-1.proof"), HasSubstr("NUMBER=M131/263\n"));
}

TEST_F(Work, TakesTheProofPowerThatFitsAndKeepsIt) {
  write("worktodo.txt", "PRP=10007\n");
  options_.proof_power = 8;
  options_.progress = [](auto...) { throw Stop(); };
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{70'000, usual.rlim_max};  // For 2^5 residues of 1251 bytes and a few more.
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  EXPECT_THROW(run(), Stop);
  setrlimit(RLIMIT_FSIZE, &usual);
  options_.progress = [](auto...) {};
  run();
  EXPECT_THAT(notices_, ElementsAre(HasSubstr("power 5: the disk"), HasSubstr("power 5: the test began")));
  EXPECT_EQ(results().at(0)["proof"]["md5"], "dc6324f8bed6bc6567410e231fe55db7");
}

TEST_F(Work, ReportsResiduesAndCofactors) {
  options_.proof_power = 0;
  const std::string digits = power_of_three((mpz_class(1) << 4099) - 2, 4099).get_str(16);
  EXPECT_EQ(result_of("PRPDC=1,2,4099,-1,60,0,3,1"), json({{"status", "C"},
                                                           {"exponent", 4099},
                                                           {"worktype", "PRP-3"},
                                                           {"res64", "81cfe712d7d461dc"},
                                                           {"residue-type", 1},
                                                           {"res2048", digits.substr(digits.size() - 512)},
                                                           {"errors", {{"gerbicz", 0}}}}));
  json cofactor = result_of(R"(PRP=1,2,131,-1,"263")");
  EXPECT_EQ(cofactor["status"], "P");
  EXPECT_EQ(cofactor["res64"], "f30bdfe9d9b2e2ea");
  EXPECT_EQ(cofactor["residue-type"], 5);
  EXPECT_EQ(cofactor["known-factors"], json::array({"263"}));
  EXPECT_EQ(result_of(R"(PRP=1,2,29,-1,"233")")["status"], "C");
}

TEST_F(Work, ReportsARangeOfTrialFactoringAsOne) {
  EXPECT_EQ(result_of("Factor=66362159,30,40"), json({{"status", "F"},
                                                      {"exponent", 66362159},
                                                      {"worktype", "TF"},
                                                      {"bitlo", 30},
                                                      {"bithi", 40},
                                                      {"rangecomplete", true},
                                                      {"factors", {"6901664537", "9157977943"}}}));
  EXPECT_EQ(result_of("Factor=66362159,34,40")["status"], "NF");
}

TEST_F(Work, ReportsPm1) {
  EXPECT_EQ(result_of("Pminus1=1,2,2467,-1,1000,0"), json({{"status", "F"},
                                                           {"exponent", 2467},
                                                           {"worktype", "P-1"},
                                                           {"b1", 1000},
                                                           {"b2", 1000},
                                                           {"factors", {"6997351828321"}}}));
  EXPECT_EQ(result_of(R"(Pminus1=1,2,2467,-1,1000,1000,"6997351828321")")["status"], "NF");
  EXPECT_EQ(result_of("B1=1000,B2=30000;Pfactor=1,2,12251,-1,40,1")["factors"],
            json::array({"150928672264751"}));
  EXPECT_EQ(result_of("Pfactor=1,2,1279,-1,70,1")["status"], "NF");
}

TEST_F(Work, ReportsACertAndRemovesItsStartValue) {
  std::string start(1251, '\0');
  mpz_export(start.data(), nullptr, -1, 1, 0, 0, power_of_three(mpz_class(1) << 500, 10007).get_mpz_t());
  write("M10007.cert", start);
  EXPECT_EQ(result_of("Cert=1,2,10007,-1,313"),
            json({{"status", "C"},
                  {"exponent", 10007},
                  {"worktype", "Cert"},
                  {"squarings", 313},
                  {"sha3-hash", "4289f02a64c1353f883ebb374e88d9059d78e07bc1aade33dc16ca2083d410b4"},
                  {"shift-count", 0},
                  {"error-code", "00000000"}}));
  EXPECT_THAT(names(), ElementsAre("results.json.txt", "worktodo.txt"));
  write("M10007.cert", start);
  write("worktodo.txt", "Cert=1,2,10007,-1,313\nCert=1,2,10007,-1,5\n");
  run();
  EXPECT_EQ(results().size(), 3);
}

TEST_F(Work, RunsPm1FirstOnlyWhereTheLineAsks) {
  write("worktodo.txt",
        "B1=1000;Test=2467,40,0\nB1=1000;Test=2467,40,1\nB1=1000;PRP=1,2,2467,-1,40,0\n"
        "B1=100;PRP=1,2,1279,-1,40,1.3\n");
  run();
  EXPECT_THAT(outline(),
              ElementsAre("P-1 2467 F", "LL 2467 C", "PRP-3 2467 C", "P-1 1279 NF", "PRP-3 1279 P"));
}

TEST_F(Work, DoesNotRepeatPm1AfterAStop) {
  write("worktodo.txt", "B1=100;Test=1279,40,0\n");
  options_.reported = [](const std::string&) { throw Stop(); };
  EXPECT_THROW(run(), Stop);
  EXPECT_EQ(read("worktodo.txt"), "B1=100;Test=1279,40,1\n");
  options_.reported = [](const std::string&) {};
  run();
  EXPECT_THAT(outline(), ElementsAre("P-1 1279 NF", "LL 1279 P"));
}

TEST_F(Work, KeepsWhatItCannotDoAndSaysWhyOnce) {
  const std::string kept = "ECM2=1,2,1277,-1,5000\r\nTest=\r\nTest=\r\nCert=1,2,127,-1,9\r\n# caf\xE9\r\n";
  const std::string false_factor = "PRP=1,2,131,-1,\"269\"\r\n";
  write("worktodo.txt",
        "\xEF\xBB\xBF[Worker #1]\r\n" + false_factor + "Test=7 # \xE9\r\n" + kept + "Test=11");
  write("worktodo.add", "Test=13");
  fs::permissions(path() / "worktodo.txt", fs::perms::owner_read | fs::perms::owner_write);
  run();
  EXPECT_THAT(outline(), ElementsAre("LL 7 P", "LL 11 C", "LL 13 P"));
  EXPECT_EQ(read("worktodo.txt"), "\xEF\xBB\xBF[Worker #1]\r\n" + false_factor + kept);
  EXPECT_EQ(fs::status(path() / "worktodo.txt").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THAT(notices_,
              ElementsAre(AllOf(HasSubstr("line 4 "), HasSubstr("kind 'ECM2'")), HasSubstr("line 5 "),
                          HasSubstr("line 6 "), AllOf(HasSubstr("line 7 "), HasSubstr("M127.cert")),
                          AllOf(HasSubstr("line 2 "), HasSubstr("divide"))));
}

TEST_F(Work, LeavesAFileInUtf16Alone) {
  write("worktodo.txt", "Test=7\n");
  write("worktodo.add", "\xFF\xFET");
  EXPECT_THAT([&] { run(); }, ThrowsMessage<std::invalid_argument>(HasSubstr("worktodo.add is in UTF-16")));
  EXPECT_THAT(names(), ElementsAre("worktodo.add", "worktodo.txt"));
}

TEST_F(Work, DoesARepeatedLineAgainAndSkipsATornResult) {
  write("worktodo.txt", "Factor=11,1,9\nFactor=11,1,9\n");
  write("results.json.txt", "{\"stat");
  run();
  const std::string text = read("results.json.txt");
  ASSERT_TRUE(text.starts_with("{\"stat\n"));
  write("rest", text.substr(text.find('\n') + 1));
  EXPECT_THAT(outline("rest"), ElementsAre("TF 11 F", "TF 11 F"));
}

TEST_F(Work, FollowsEditsMadeDuringAJob) {
  write("worktodo.txt", "test=4423\nTest=5\nTest=7\n");
  in_mid_job([&] { write("worktodo.txt", "Test=11\nTest=7\nTest=" + aid + ",4423,60,1\n"); });
  run();
  EXPECT_THAT(outline(), ElementsAre("LL 4423 P", "LL 11 C", "LL 7 P"));
  EXPECT_EQ(results()[0]["aid"], aid);
}

TEST_F(Work, ReportsAJobWhoseLineWasRemoved) {
  write("worktodo.txt", "Test=4423\n");
  in_mid_job([&] { write("worktodo.txt", "# none\n"); });
  run();
  EXPECT_THAT(outline(), ElementsAre("LL 4423 P"));
  EXPECT_EQ(read("worktodo.txt"), "# none\n");
}

TEST_F(Work, ASecondRunTakesOtherExponents) {
  write("worktodo.txt", "Test=4423\nTest=7\n");
  const WorkOptions second = options_;
  in_mid_job([&] { work(path(), second); });
  run();
  EXPECT_THAT(outline(), ElementsAre("LL 7 P", "LL 4423 P"));
  EXPECT_THAT(notices_, ElementsAre(HasSubstr("another run")));
}

TEST_F(Work, WaitsForAutoPrimeNetsLocks) {
  for (const std::string name : {"worktodo.txt.lck", "worktodo.add.lck", "results.json.txt.lck"}) {
    fs::remove(path() / "results.json.txt");
    write("worktodo.txt", "Test=2\n");
    write("worktodo.add", "# added\n");
    write(name, "");
    int polls = 0;
    options_.check_stop = [&] {
      if (++polls != 7) return;
      EXPECT_THAT(results(), IsEmpty());
      EXPECT_THAT(read("worktodo.txt"), HasSubstr("Test=2"));
      EXPECT_TRUE(fs::remove(path() / name));
    };
    run();
    EXPECT_GE(polls, 7);
    EXPECT_THAT(names(), ElementsAre("results.json.txt", "worktodo.txt"));
  }
}

TEST_F(Work, TwoDevicesShareTheLines) {
  options_.devices = {Device::cpu(), Device::cpu()};
  write("worktodo.txt", "Test=4423\nB1=100;Test=1279,40,0\nTest=7\nTest=7\nPRP=4099\nFactor=11,1,9\n");
  run();
  EXPECT_THAT(outline(), UnorderedElementsAre("LL 4423 P", "P-1 1279 NF", "LL 1279 P", "LL 7 P", "LL 7 P",
                                              "PRP-3 4099 C", "TF 11 F"));
  EXPECT_THAT(notices_, IsEmpty());
}

TEST_F(Work, AStopSavesTheJobOfEachDevice) {
  options_.devices = {Device::cpu(), Device::cpu()};
  const std::string endless = "Test=6972593\nTest=13466917\n";
  write("worktodo.txt", endless);
  options_.progress = [&](auto...) {
    if (fs::exists(path() / "M6972593-ll.checkpoints") && fs::exists(path() / "M13466917-ll.checkpoints"))
      throw Stop();
  };
  EXPECT_THROW(run(), Stop);
  EXPECT_EQ(read("worktodo.txt"), endless);
  EXPECT_THAT(names(), ElementsAre("M13466917-ll.checkpoints", "M6972593-ll.checkpoints", "worktodo.txt"));
}

}  // namespace
}  // namespace moduli::gimps
