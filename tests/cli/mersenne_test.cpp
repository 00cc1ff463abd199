#include "cli/shell.hpp"

namespace moduli::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class MersenneCommand : public Shell {};

TEST_F(MersenneCommand, PrintsTheFixedFieldsFirst) {
  EXPECT_THAT(run("moduli mersenne 9973 --method ll --json").out,
              StartsWith(R"({"exponent": 9973, "method": "ll", "status": "composite", "iterations": 9971, )"
                         R"("res64": "18157db4bc99e72a", "device": "cpu")"));
  EXPECT_THAT(run("moduli mersenne 130873 --iterations 1000 --json").out,
              HasSubstr(R"("status": "partial", "iterations": 1000, "res64": "21ddb2c246d2712c")"));
}

TEST_F(MersenneCommand, AnswersInTheOrderAsked) {
  expect_lines("moduli mersenne 9689 7..13 2^31 0x2 | cut -d' ' -f1,3 | tr ' ' =",
               "M9689=prime M7=prime M11=composite M13=prime M2147483648=composite: M2=prime");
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
  expect_refusal("ulimit -v 500000; moduli mersenne 2^31-1 --device cpu", "of memory");
}

}  // namespace
}  // namespace moduli::test
