#include "gimps/worktodo.hpp"

#include <gmock/gmock.h>

namespace moduli::gimps {
namespace {

using Kind = Assignment::Kind;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string aid = "FA4E62ADD3E4B7934D6CF3EA874AD028";

Assignment work_of(const std::string& line) { return parse_assignment(line).value(); }

Assignment plain(Kind kind, std::uint32_t exponent, double factored_bits = 0, double tests_saved = 0) {
  Assignment work;
  work.kind = kind;
  work.exponent = exponent;
  work.factored_bits = factored_bits;
  work.tests_saved = tests_saved;
  return work;
}

TEST(Worktodo, ReadsTests) {
  EXPECT_EQ(work_of("Test=86243"), plain(Kind::ll, 86243));
  EXPECT_EQ(work_of("Test=0,141000019,77,1"), plain(Kind::ll, 141000019, 77));
  EXPECT_EQ(work_of("Test=141000019,77,0"), plain(Kind::ll, 141000019, 77, 2));
  EXPECT_EQ(work_of("DoubleCheck=N/A,60100031,74,0"), plain(Kind::ll, 60100031, 74, 1));
  EXPECT_EQ(work_of("PRP=216091"), plain(Kind::prp, 216091));
  EXPECT_EQ(work_of("PRP=1,2,216091,-1"), plain(Kind::prp, 216091));
  EXPECT_EQ(work_of("PRP=1,2,143200007,-1,77,1.3"), plain(Kind::prp, 143200007, 77, 1.3));
  EXPECT_EQ(work_of("PRPDC=1,2,88800007,-1,76,0,3,1"), plain(Kind::prp, 88800007, 76));
  Assignment cofactor = plain(Kind::prp, 10007, 99);
  cofactor.aid = aid;
  cofactor.known_factors = {"240169", "60282169"};
  EXPECT_EQ(work_of("PRP=" + aid + R"(,1,2,10007,-1,99,0,3,5,"240169,60282169")"), cofactor);
}

TEST(Worktodo, ReadsFactoringAndCerts) {
  Assignment factor = plain(Kind::trial_factor, 3321931927, 67);
  factor.target_bits = 68;
  EXPECT_EQ(work_of("Factor=N/A,3321931927,67,68"), factor);
  Assignment pm1 = plain(Kind::pm1, 94020917, 76, 2);
  EXPECT_EQ(work_of("Pfactor=1,2,94020917,-1,76,2"), pm1);
  pm1.b1 = 50000;
  pm1.b2 = 1000000;
  EXPECT_EQ(work_of("B1=50000,B2=1000000;PFactor=N/A,1,2,94020917,-1,76,2"), pm1);
  pm1.tests_saved = 0;
  pm1.whole_bounds = true;
  EXPECT_EQ(work_of("Pminus1=1,2,94020917,-1,50000,1000000,76,60000"), pm1);
  Assignment cert = plain(Kind::cert, 140300003);
  cert.squarings = 137012;
  EXPECT_EQ(work_of("CERT=1,2,140300003,-1,137012"), cert);
}

TEST(Worktodo, ReadsWhatPeopleType) {
  for (const char* line : {"Test=N/A,86243,70", "test=86243,70", " Test = n/a , 86243 ,\t70, ",
                           "Test=86243,70 # mine", "Test=\u00A086243,70 // mine"})
    EXPECT_EQ(work_of(line), plain(Kind::ll, 86243, 70)) << line;
  EXPECT_EQ(work_of("PRP=N/A,1,2,86243,-1,70"), plain(Kind::prp, 86243, 70));
  EXPECT_EQ(work_of("Test=fa4e62add3e4b7934d6cf3ea874ad028,86243,70,1").aid, aid);
  for (const char* line : {"", " \t", "# Test=7", "; Test=7", "// Test=7", "[Worker #1]"})
    EXPECT_EQ(parse_assignment(line), std::nullopt) << line;
}

TEST(Worktodo, NamesTheCauseOfARefusal) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"Test=", "a field is missing"},
      {"PRP=N/A,1,2,86243", "a field is missing"},
      {"Factor=N/A,86243,60", "p,bitlo,bithi"},
      {"Pminus1=N/A,1,2,86243,-1,1000", "B1,B2"},
      {"Cert=N/A,1,2,86243,-1", "squarings"},
      {"Test=86243,70,1,1", "too many"},
      {"Test=" + aid.substr(1) + ",86243,70,1", "assignment id"},
      {"Test=2,976,221", "tf_bits is '976'"},
      {"Test=86243x", "exponent is '86243x'"},
      {"Test=4294967311", "2147483648"},
      {"Test=86245", "not prime"},
      {"86243", "Keyword="},
      {"ECM2=1,2,1277,-1,50000,5000000,100", "'ECM2'"},
      {"PRP=1,2,86243,1", "Mersenne numbers only"},
      {"PRP=1,2,86243,-1,70,nan", "tests_saved"},
      {"PRP=1,2,86243,-1,70,0,5,1", "base 3"},
      {"PRP=1,2,86243,-1,70,0,3,4", "residue type"},
      {R"(PRP=1,2,11,-1,70,0,3,1,"23")", "residue type"},
      {R"(PRP=1,2,11,-1,"23)", "quotes"},
      {R"(PRP=1,2,11,-1,"2e3")", "'2e3'"},
      {R"(Test=11,"23")", "known factors"},
      {"Factor=86243,60,96", "bithi"},
      {"Factor=86243,60,60", "bithi"},
      {"B1=1000,B3=5;PRP=86243", "B1=x,B2=y"},
  };
  for (const auto& example : cases) {
    EXPECT_THAT([&] { parse_assignment(example.first); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(example.second)))
        << example.first;
  }
}

TEST(Worktodo, AResultChangesOnlyItsLine) {
  EXPECT_EQ(after_result("\xEF\xBB\xBFTest=7\r\n# \xE9\rTest=7", work_of("Test=7"), Fate::removed),
            "\xEF\xBB\xBF# \xE9\rTest=7");
  EXPECT_EQ(after_result("Test=5\n", work_of("Test=7"), Fate::removed), "Test=5\n");
  EXPECT_EQ(after_result("Test=0,7,0, 0 # 0\r\n", work_of("Test=7,0,0"), Fate::pm1_done),
            "Test=0,7,0, 1 # 0\r\n");
  const std::string prp = R"(B1=9;PRP=1,2,11,-1,3,1.3,3,5,"23")";
  EXPECT_EQ(after_result(prp, work_of(prp), Fate::pm1_done), R"(B1=9;PRP=1,2,11,-1,3,0,3,5,"23")");
}

TEST(Worktodo, FindsALineThatWasRewritten) {
  const std::string file = "Factor=7,1,3\nPRP=" + aid + ",1,2,7,-1,60,0\nFactor=7,1,2\nPRP=7\n";
  EXPECT_EQ(find_line(file, work_of("factor = 7,1,2"))->number, 3);
  EXPECT_EQ(find_line(file, work_of("PRP=1,2,7,-1"))->number, 4);
  EXPECT_EQ(find_line(file, work_of("PRP=1,2,7,-1,50,0"))->number, 2);
  EXPECT_FALSE(find_line(file, work_of("PRP=" + std::string(32, '1') + ",7")));
}

TEST(Worktodo, AddedLinesStartOnALineOfTheirOwn) {
  EXPECT_EQ(joined("a\r\nb", "\xEF\xBB\xBFx\ny"), "a\r\nb\r\nx\r\ny\r\n");
  EXPECT_EQ(joined("", "x"), "x\n");
}

}  // namespace
}  // namespace moduli::gimps
