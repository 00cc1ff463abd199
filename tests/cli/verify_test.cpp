#include "cli/shell.hpp"

namespace moduli::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class VerifyCommand : public Shell {};

TEST_P(CliOnDevice, VerifyCatchesEachPlantedFault) {
  write("faults.cpp", R"(
    namespace candidate {
    template <class T> MODULI_FN T round(T x) { return copysign(::floor(fabs(x) + T(0.5)), x); }
    template <class T> MODULI_FN T fmod(T x, T y) { return x - ::trunc(x / y) * y; }
    template <class T> MODULI_FN T ceil(T x) { return ::ceil(x) + 0; }
    MODULI_FN float fdim(float x, float y) { return fdimf(x, y) < 0x1p-126f ? 0 : fdimf(x, y); }
    MODULI_FN double fdim(double x, double y) { return ::fdim(x, y) < 0x1p-1022 ? 0 : ::fdim(x, y); }
    MODULI_FN float wrap(float x) { return fabsf(x) <= float(M_PI) ? x : ::remainder(double(x), 2 * M_PI); }
    })");
  const Outcome outcome = run(moduli_ + " verify --of faults.cpp --cases 1000");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.err, "moduli: 9 of 9 checks failed\n");
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("round(0x1.fffffep-2) gave 0x1p+0; expected 0x0p+0"),
                                 HasSubstr("round(0x1.fffffffffffffp-2) gave 0x1p+0; expected 0x0p+0"),
                                 HasSubstr("ceil(-0x0p+0) gave 0x0p+0; expected -0x0p+0"),
                                 HasSubstr("fdim(0x1p-149, 0x0p+0) gave 0x0p+0; expected 0x1p-149")));
}

TEST_P(CliOnDevice, VerifyPassesRightCodeAndChecksOnlyWhatItDefines) {
  write("helper.hpp", "inline float cut(float x) { return std::trunc(x); }");
  write("right.cpp", R"(
    #include <cmath>
    #include <cstdint>
    #include <moduli/core.hpp>
    #include "helper.hpp"
    namespace candidate {
    using moduli::angles::delta_r;
    MODULI_FN float trunc(float x) { return cut(x); }
    MODULI_FN std::int64_t lrint(double x) { return std::lrint(x); }
    MODULI_FN float modf(float x, float* whole) { return modff(x, whole); }
    })");
  expect_lines("mkdir tmp; TMPDIR=tmp " + moduli_ +
                   " verify --of right.cpp --cases 1000 --json >report; ls -A tmp\n"
                   R"(awk -F'"' '{ print $4 ":" $8 ":" $20 ":" ($25 == ": 0, " ? "all" : "some") }' report)",
               "modf:float:pass:all trunc:float:pass:all lrint:double:pass:some delta_r:float:pass:all "
               "delta_r:double:pass:all");
}

TEST_F(VerifyCommand, NamesWhatItCannotCallAndKeepsItsOwnRoundingMode) {
  write("modes.cpp", R"(
    #include <cfenv>
    namespace candidate {
    float fmod(float x, double y) { return 0; }
    float trunc(float x) { fesetround(FE_DOWNWARD); return ::truncf(x); }
    float rint(float x) { return ::rintf(x); }
    })");
  const Outcome outcome = run("moduli verify --device cpu --of modes.cpp --cases 1000");
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.err, HasSubstr("fmod is not checked"));
}

TEST_P(CliOnDevice, VerifyPrintsACommandThatReplaysAFailure) {
  write("-it's \"$(a)\" file",
        "namespace candidate { MODULI_FN double fdim(double x, double y) { return x - y; } }");
  const Outcome first = run("\"$(command -v moduli)\" --device " + GetParam() +
                            " verify --of=\"$(echo -it*)\" --cases 0 | sed -n '4p; 5w replay'");
  const Outcome again = run("PATH=/usr/bin:/bin bash replay");
  EXPECT_THAT(first.out, HasSubstr("fdim("));
  EXPECT_EQ(again.status, 1) << again.err;
  EXPECT_THAT(again.out, AllOf(ContainsRegex("fdim +double +1 +0 +1 "), HasSubstr(first.out)));
}

TEST_P(CliOnDevice, VerifyRefusesASourceThatItCannotUse) {
  write("broken.cpp", "namespace candidate {\nMODULI_FN float round(float x) { return undeclared; }\n}");
  const Outcome outcome =
      run("mkdir tmp; TMPDIR=tmp " + moduli_ + " verify --of broken.cpp; echo $?; ls -A tmp");
  EXPECT_EQ(outcome.out, "2\n");
  EXPECT_THAT(outcome.err,
              AllOf(ContainsRegex("broken.cpp.2"), HasSubstr("undeclared"), HasSubstr("does not compile")));
  const std::string from_input = "' | " + moduli_ + " verify --of - --cases 0 --json";
  expect_refusal("echo 'MODULI_FN float wrap(float x) { return x; }" + from_input, "defines none");
  expect_refusal("echo 'namespace candidate { double wrap(float x) { return x; } }" + from_input,
                 "must return");
  expect_refusal(
      "echo 'namespace candidate { float wrap(float x) { return *(volatile float*)8; } }" + from_input,
      "candidate::wrap for float crashed");
}

TEST_P(CliOnDevice, VerifyLeavesOutWhatTheVendorLacks) {
  const Outcome outcome = run(moduli_ + " verify --of vendor --type float --cases 0");
  EXPECT_THAT(outcome.out, AllOf(ContainsRegex("\nllround +float +131072 +[1-9][0-9]+ +0 "),
                                 HasSubstr("\nphi "), Not(HasSubstr("wrap"))));
  expect_refusal(moduli_ + " verify fmod wrap --of vendor", "defines no wrap");
}

TEST_F(VerifyCommand, RefusesBadUsage) {
  expect_refusal("moduli verify sine", "sine not in {fmod,");
  expect_refusal("moduli verify --type half", "float,double");
  expect_refusal("moduli verify --cases many", "--cases");
  expect_refusal("moduli verify --of absent.cpp", "cannot read 'absent.cpp'");
  expect_refusal("moduli verify --of .", "Is a directory");
  expect_refusal("moduli verify fmod --bits 1,2", "needs a FUNCTION and a --type");
  expect_refusal("moduli verify fmod --type float --bits 1", "fmod has 2");
  expect_refusal("moduli verify rint --type float --bits 2^32", "--bits");
  expect_refusal("CXX=absent moduli verify --of /dev/null --device cpu", "'absent' does not run");
}

}  // namespace
}  // namespace moduli::test
