// The file of --out.
#include "cli/shell.hpp"

namespace moduli::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Results : public Shell {
 protected:
  /// Standard output, of a scan that must end well.
  std::string scan(const std::string& arguments, const std::string& file) const {
    const Outcome outcome = run("moduli mersenne " + arguments + " --out " + file);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  /// The first number of each line.
  void expect_exponents(const std::string& file, const std::string& exponents) const {
    expect_lines(R"(sed -nE 's/^(\{"exponent": |")?([0-9]+)[,;"].*/\2/p' )" + file, exponents);
  }
};

class ResultsAs : public Results, public testing::WithParamInterface<std::string> {
 protected:
  const std::string file_ = "results." + GetParam();
};

INSTANTIATE_TEST_SUITE_P(Format, ResultsAs, testing::Values("jsonl", "CSV"),
                         [](const auto& format) { return format.param; });

TEST_F(Results, AreTheLinesThatJsonPrints) {
  const std::string printed = scan("2..13 9973 --method prp --json", "results");
  EXPECT_EQ(read("results"), printed);
  EXPECT_EQ(scan("2..13 9973 --method prp --json", "results"), printed);
  EXPECT_EQ(read("results"), printed);
}

TEST_P(ResultsAs, AreResumedAndPrintedInOrder) {
  scan("5 13 13", file_);
  const std::string before = read(file_);
  expect_lines("moduli mersenne 2..17 --out " + file_ + " | cut -d' ' -f1", "M2 M3 M5 M7 M11 M13 M17");
  EXPECT_THAT(read(file_), StartsWith(before));
  expect_exponents(file_, "5 13 2 3 7 11 17");
  expect_lines("moduli perfect 2..13 --digits --out " + file_, "6 28 496 8128 33550336");
  expect_lines("moduli mersenne 2..23 --skip " + file_ + " | cut -d' ' -f1", "M19 M23");
}

TEST_P(ResultsAs, AreNotComputedAgain) {
  scan("9941 --method ll", file_);
  // That test would take days.
  ASSERT_EQ(run("sed -i s/9941/136279841/ " + file_).status, 0);
  EXPECT_THAT(scan("136279841", file_), StartsWith("M136279841 is prime"));
}

TEST_P(ResultsAs, CountOnlyForTheSameWork) {
  const std::vector<std::pair<std::string, std::string>> works = {
      {"127 --iterations 9", "M127 is undecided"},
      {"127 --iterations 9 --method prp", "9 PRP steps"},
      {"127 --iterations 10", "10 steps"},
      {"127 --method prp", "M127 is probable-prime"},
      {"127 --proof-power 2", "127-2.proof"},
      {"127", "M127 is prime"},
      {"41 --known-factors 13367", "M41/13367 is probable-prime"},
      {"41 --method prp", "0000006e82bdcff6"},
      {"41 --method ll", "000000c771a34e19"},
      {"15 --iterations 3", "M15 is composite"},
      {"2 --iterations 3 --method prp", "M2 is prime"}};
  for (int round = 0; round < 2; ++round) {
    for (const auto& [arguments, answer] : works) EXPECT_THAT(scan(arguments, file_), HasSubstr(answer));
    expect_exponents(file_, "127 127 127 127 127 127 41 41 41 15 2");
  }
}

TEST_P(ResultsAs, SurviveACutAnywhere) {
  scan("11 13 --method ll", file_);
  const std::string whole = read(file_);
  for (std::size_t cut = 1; cut <= whole.size(); cut += cut < 12 ? 1 : 23) {
    write(file_, whole.substr(0, whole.size() - cut));
    scan("11 13 17 --method ll", file_);
    expect_exponents(file_, "11 13 17");
    EXPECT_EQ(run("moduli mersenne 11 --out " + file_).err, "") << cut;
  }
  write(file_, whole + std::string(99, '\0'));
  scan("17", file_);
  expect_exponents(file_, "11 13 17");
}

TEST_P(ResultsAs, SurviveAFullDisk) {
  const Outcome outcome = run("(ulimit -f 1; moduli mersenne 2..300 --out " + file_ + ") | wc -l");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write " + file_));
  EXPECT_THAT(read(file_), EndsWith("\n"));
  scan("2..300", file_);
  expect_lines("grep -c 'prime\\|composite' " + file_, "62");
}

TEST_P(ResultsAs, AreWrittenByOneProcessAndOutliveIt) {
  const Outcome outcome = run("file=" + file_ + R"(
    moduli mersenne 127 1257787 --method ll --device cpu --out $file >/dev/null &
    until grep -qs prime $file; do kill -0 $! || exit; sleep 0.01; done
    moduli mersenne 7 --out $file; echo $?
    kill -KILL $!; wait)");
  EXPECT_EQ(outcome.out, "2\n");
  EXPECT_THAT(outcome.err, HasSubstr("another scan is writing " + file_));
  scan("7 127", file_);
  expect_exponents(file_, "127 7");
}

TEST_P(ResultsAs, AreNotAddedToAnotherKindOfFile) {
  for (const std::string& other :
       {std::string("a note"), std::string("127\n"), std::string("exponent,status\n7,prime\n"),
        std::string(R"({"exponent": 11, "factors": ["23"]})"), std::string(99, '\0')}) {
    write(file_, other);
    expect_refusal("moduli mersenne 7 --out " + file_, "is not a file of results");
    EXPECT_EQ(read(file_), other);
  }
}

TEST_F(Results, NeedAPlainFile) {
  expect_refusal("moduli mersenne 7 --out .", "name a plain file");
  expect_refusal("moduli mersenne 7 --out -", "use --json");
  expect_refusal("moduli mersenne 7 --out missing/results", "cannot open missing/results");
}

TEST_F(Results, FollowASpreadsheetsLayout) {
  const std::string saved =
      "\uFEFFMy scan;;\r\n"
      "Note;Exponent;Method;Status;iterations;res64;exponent_factor;factors;known_factors;errors;proof;"
      "proof_power;proof_md5;res2048;device;isa;engine;length;seconds\r\n"
      "\"a \"\"note\"\"; with a semicolon\";\"127\";\"ll\";\"prime\";125;0;;;;0;;;;;cpu;;;;0,25\r\n"
      ";;;;;;;;;;;;;;;;;\r\n"
      "\r\n"
      ";2467;pm1;composite;0.0;;;6,99735E+12;;0;;;;;cpu;;;;1.234.567";
  write("results.csv", saved);
  const std::string printed = scan("127 2467 11 --json", "results.csv");
  EXPECT_THAT(printed, HasSubstr(R"("iterations": 125, "res64": "0000000000000000")"));
  EXPECT_THAT(printed, HasSubstr(R"("seconds": 0.25})"));
  EXPECT_THAT(printed,
              HasSubstr(R"("method": "pm1", "status": "composite", "iterations": 0, "factors": [])"));
  const std::string added = read("results.csv").substr(saved.size());
  EXPECT_THAT(added, StartsWith("\r\n;11;"));
  EXPECT_THAT(added, EndsWith("\r\n"));
  EXPECT_THAT(added, Not(HasSubstr(";127;")));
}

TEST_F(Results, NameADamagedLineAndDoItsWorkAgain) {
  scan("3 5 7", "results");
  const Outcome outcome = run("sed -i 2s/prime/pr/ results; moduli mersenne 3 5 7 --out results");
  EXPECT_THAT(outcome.err, HasSubstr("results, line 2: ignored"));
  expect_exponents("results", "3 5 7 5");
}

}  // namespace
}  // namespace moduli::test
