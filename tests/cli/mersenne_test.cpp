#include "cli/shell.hpp"

namespace moduli::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class MersenneCommand : public Shell {};

TEST_F(MersenneCommand, PrintsTheFixedFieldsFirst) {
  EXPECT_THAT(run("moduli mersenne 9973 --method ll --json").out,
              StartsWith(R"({"exponent": 9973, "method": "ll", "status": "composite", "iterations": 9971, )"
                         R"("res64": "18157db4bc99e72a", "factors": [], "errors": 0, "device": "cpu")"));
  EXPECT_THAT(run("moduli mersenne 130873 --iterations 1000 --json").out,
              HasSubstr(R"("status": "partial", "iterations": 1000, "res64": "21ddb2c246d2712c")"));
}

TEST_F(MersenneCommand, AnswersInTheOrderAsked) {
  expect_lines("moduli mersenne 9689 7..13 2^31 0x2 7 | cut -d' ' -f1,3 | tr ' ' = | tr -d :",
               "M9689=prime M7=prime M11=composite M13=prime M2147483648=composite M2=prime M7=prime");
  EXPECT_EQ(run("moduli mersenne 15").out, "M15 is composite: M3 divides it\n");
  EXPECT_THAT(run("moduli mersenne 24..28").err, HasSubstr("no exponent in 24..28 is prime"));
}

TEST_F(MersenneCommand, RefusesBeforeItStarts) {
  expect_refusal("moduli mersenne 127 1", "use 2 to");
  expect_refusal("moduli mersenne 127 2^31+1", "2147483648");
  expect_refusal("moduli mersenne 127 seven", "seven");
  expect_refusal("moduli mersenne 127 20..10", "TO");
  expect_refusal("moduli mersenne 127 --method guess", "ll");
  expect_refusal("moduli mersenne 127 --device cuda:99", "use cpu");
  expect_refusal("ulimit -v 500000; moduli mersenne 2^31-1 --method ll --device cpu", "of memory");
  expect_refusal("moduli mersenne", "no exponent");
  expect_refusal("moduli mersenne 127 --proof-power 2 --method ll", "leave out --method ll");
  expect_refusal("moduli mersenne 127 --proof-power 2 --iterations 9", "leave out --iterations");
  expect_refusal("moduli mersenne 127 --proof-power 0", "use 1 to");
  expect_refusal("moduli mersenne 11 29 --known-factors 23", "one exponent");
  expect_refusal("moduli mersenne 11 --known-factors 47", "47");
  expect_refusal("moduli mersenne 127 --checkpoint-every soon", "seconds");
  expect_refusal("touch file; moduli mersenne 127 --dir file", "file");
}

TEST_F(MersenneCommand, TakesTheCheapestSureWay) {
  const std::string results = run("moduli mersenne 100237 1279 --json").out;
  EXPECT_THAT(results, StartsWith(R"({"exponent": 100237, "method": "trial-factor", "status": "composite")"));
  EXPECT_THAT(results, HasSubstr(R"("factors": ["601423")"));
  EXPECT_THAT(results, HasSubstr(R"({"exponent": 1279, "method": "ll", "status": "prime")"));
  expect_lines("moduli mersenne 0..1300 | grep 'is prime' | cut -d' ' -f1; ls",
               "M2 M3 M5 M7 M13 M17 M19 M31 M61 M89 M107 M127 M521 M607 M1279");
}

TEST_F(MersenneCommand, RunsPrpOnNumbersAndCofactors) {
  const std::string result = run("moduli mersenne 41 --method prp --json").out;
  EXPECT_THAT(result, HasSubstr(R"("method": "prp", "status": "composite", "iterations": 41, )"
                                R"("res64": "0000006e82bdcff6")"));
  EXPECT_THAT(result, HasSubstr(R"("res2048": ")" + std::string(502, '0') + R"(6e82bdcff6")"));
  EXPECT_THAT(run("moduli mersenne 100003 --method prp --iterations 50").out, HasSubstr("c6d5394141db3ec8"));
  EXPECT_THAT(run("moduli mersenne 127 --method prp").out, StartsWith("M127 is probable-prime"));
  EXPECT_THAT(run("moduli mersenne 29 --known-factors 233").out, StartsWith("M29/233 is composite"));
  EXPECT_THAT(run("moduli mersenne 29 --known-factors 1103,233").out,
              StartsWith("M29/233/1103 is probable-prime"));
}

TEST_F(MersenneCommand, ReadsListsOfExponents) {
  const std::string names = " | cut -d' ' -f1";
  write("list.csv", "\uFEFF# wanted\r\n31;4\r\n2^7-1\r\n");
  write("skip", "4 11 1");
  expect_lines("moduli mersenne 5..13 --file list.csv --skip skip" + names, "M5 M7 M13 M31 M127");
  expect_lines("echo [3, 2] | moduli mersenne - list.csv 5" + names, "M3 M2 M31 M4 M127 M5");
  expect_lines("moduli mersenne 5..13 --skip <(echo 7)" + names, "M5 M11 M13");
  write("bad", "7\n1\n");
  expect_refusal("moduli mersenne 127 --file bad", "bad, line 2: '1' is out of range");
  expect_refusal("moduli mersenne 127 --skip missing", "cannot read missing");
  expect_refusal("moduli mersenne --file - --skip -", "named twice");
}

TEST_F(MersenneCommand, StartsOnTheLongestRangeAtOnce) {
  expect_lines("moduli mersenne 2..2^31 | head -2 | cut -d' ' -f1; ls", "M2 M3");
}

TEST_F(MersenneCommand, LeavesNoFileAfterSomeIterations) {
  expect_lines("moduli mersenne 9973 --iterations 9 --dir new --checkpoint-every 0 | wc -l; ls", "1");
}

TEST_F(MersenneCommand, WritesProofsThatHold) {
  const std::string results = run("moduli mersenne 1277 4 --proof-power 3 --dir proofs --json").out;
  EXPECT_THAT(results, HasSubstr(R"("proof": "proofs/1277-3.proof", "proof_power": 3, )"
                                 R"("proof_md5": "f552f388aa55d749a9c91dd0102545f0")"));
  expect_lines("ls proofs; md5sum < proofs/1277-3.proof | cut -c-32",
               "1277-3.proof f552f388aa55d749a9c91dd0102545f0");
  EXPECT_THAT(run("cat proofs/1277-3.proof | moduli proof -").out,
              HasSubstr("proves that M1277 is composite"));
  EXPECT_THAT(run("moduli mersenne 1279 --proof-power 1 >/dev/null; moduli proof 1279-1.proof --json").out,
              StartsWith(R"({"exponent": 1279, "power": 1, "valid": true, "status": "probable-prime", )"
                         R"("res64": "0000000000000001")"));
}

TEST_F(MersenneCommand, TellsAFalseProofFromAMalformedOne) {
  ASSERT_EQ(run("moduli mersenne 1277 --proof-power 3").status, 0);
  std::string proof = read("1277-3.proof");
  write("short", proof.substr(0, 600));
  proof[300] ^= 1;
  write("false", proof);
  const Outcome outcome = run("moduli proof false --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr(R"("valid": false)"));
  EXPECT_THAT(outcome.err, HasSubstr("false proof"));
  expect_refusal("moduli proof short", "short");
  expect_refusal("moduli proof missing", "missing");
}

TEST_F(MersenneCommand, GivesThePerfectNumbers) {
  expect_lines("moduli perfect 2..31 --digits",
               "6 28 496 8128 33550336 8589869056 137438691328 2305843008139952128");
  EXPECT_EQ(run("moduli perfect 11 1279").out, "2^1278 (2^1279 - 1) is perfect: 770 digits\n");
  EXPECT_THAT(run("moduli perfect 7 --digits --json").out, HasSubstr(R"("digits": 4, "perfect": "8128"})"));
  EXPECT_THAT(run("moduli perfect 127 --method prp").out, HasSubstr("is probably perfect: 77 digits"));
  for (const std::string undecided_or_composite : {"11", "127 --iterations 9"}) {
    const Outcome outcome = run("moduli perfect --digits " + undecided_or_composite);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err, "");
  }
}

TEST_F(MersenneCommand, FactorsAndLeavesNoFile) {
  EXPECT_EQ(run("moduli pm1 12251 --b1 1000 --b2 30000 --checkpoint-every 0; ls").out,
            R"({"exponent": 12251, "factors": ["150928672264751"], "b1": 1000, "b2": 30000})"
            "\n");
  EXPECT_THAT(run("moduli pm1 12251 --b1 1000").out, HasSubstr(R"("factors": [], "b1": 1000, "b2": 1000})"));
  EXPECT_EQ(run("moduli trial-factor 100003 --bits 40 --checkpoint-every 0; ls").out,
            R"({"exponent": 100003, "factors": ["6400193"]})"
            "\n");
  expect_refusal("moduli pm1 15 --b1 1000", "prime");
}

TEST_F(MersenneCommand, SavesAndStopsAtCtrlC) {
  for (const std::string job : {"mersenne 1257787 --method prp", "perfect 1257787 --method ll",
                                "pm1 1257787 --b1 10^7", "trial-factor 1257787 --bits 80..81"}) {
    // The job's lock appears in the folder once it runs.
    const Outcome outcome = run("rm -rf saved; moduli --device cpu " + job + R"( --dir saved &
      until [[ $(ls saved 2>/dev/null) ]]; do kill -0 $! || exit; sleep 0.01; done
      kill -INT $!; wait $!; echo $?; find saved -size +0 -type f | grep -c . | tr 2-9 1)");
    EXPECT_EQ(outcome.out, "130\n1\n") << job;
    EXPECT_THAT(outcome.err, HasSubstr("run the same command")) << job;
  }
}

}  // namespace
}  // namespace moduli::test
