// The format of a file of numbers. Multiplying by the polynomial 1 shows what was read.
#include "cli/shell.hpp"
#include "ntt/oracle.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

class NumberFile : public Shell {
 protected:
  std::string echo(const std::string& text, const std::string& options = "") const {
    write("numbers", text);
    return "moduli convolve numbers <(echo 1) " + options;
  }
};

TEST_F(NumberFile, SeparatorsBracketsQuotesAndComments) {
  for (const char* text : {"1 -2 3", "1\t-2\r\n3\r\n", "1\r-2\r3", "1,-2;3,", "[[1, -2], [3]]", "(1)(-2){3}",
                           "\"1\",'-2',\"3\"", "\"1,-2,3\"", "# 4 5\n1 -2# 6, x\r3 #",
                           "\n\n,,\n01 -0x2 2^2-1", "\uFEFF1\u00A0-2\u2003\u201C3\u201D"}) {
    SCOPED_TRACE(text);
    expect_lines(echo(text), "1 -2 3");
  }
}

TEST_F(NumberFile, LeadingLinesWithNoNumberAreSkippedAndNamed) {
  const Outcome outcome = run(echo("My data\r\n\r\na0,a1\r\n4,5\r\n"));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "4\n5\n");
  EXPECT_EQ(outcome.err,
            "moduli: numbers, line 1: skipped 'My data', which has no number\n"
            "moduli: numbers, line 3: skipped 'a0 a1', which has no number\n");
}

TEST_F(NumberFile, OtherTextIsAnError) {
  expect_refusal(echo("1 2\n3 four"), "numbers, line 2: 'four' is not an integer");
  expect_refusal(echo("1,2\n#DIV/0!,4"), "line 2: a cell holds a spreadsheet's error");
  expect_refusal(echo(std::string(65533, ' ') + "1 #N/A"), "line 1: a cell holds a spreadsheet's error");
  expect_refusal(echo("row 1\n2"), "line 1: 'row' is not a number");
  for (const std::string word :
       {"1.5", ".5", "1e3", "$5", "\u22125", "2024-01-31", "12345678x", "1234567:"}) {
    expect_refusal(echo(word + "\n1"), "line 1: '" + word + "' is not an integer");
  }
  expect_refusal(echo("1 - 2"), "'-' is not an integer");
  expect_refusal(echo(std::string("\xFF\xFE"
                                  "1\0\n\0",
                                  6)),
                 "save it as plain text in UTF-8");
  for (const char* text : {"", "[]\n", "# 1", "values"}) expect_refusal(echo(text), "has no numbers");
  expect_refusal("moduli ntt absent --mod 17", "cannot read absent: No such file");
  expect_refusal("moduli ntt . --mod 17", "Is a directory");
}

TEST_F(NumberFile, ThousandsSeparatorsAreAnError) {
  for (const char* text : {"\"1,234\"", "7,\"-12,345,678\"", "1,000", "5 1,234,056", "1'234", "1\u202F234"}) {
    SCOPED_TRACE(text);
    expect_refusal(echo(text), "looks like a number with a thousands separator");
  }
  expect_lines(echo("1,234 5, 000 001,002 1234,000 \"1\",\"234\" \"1,2345\""),
               "1 234 5 0 1 2 1234 0 1 234 1 2345");
}

TEST_F(NumberFile, NumbersOfAnyLengthAcrossManyBlocks) {
  SeededRandom random;
  gmp_randclass digits(gmp_randinit_default);
  digits.seed(random());
  std::vector<mpz_class> numbers;
  std::string text;
  for (int i = 0; i < 40'000; ++i) {
    numbers.emplace_back(digits.get_z_bits(i == 777 ? 1'000'000 : random() % 150) *
                         (random() % 2 == 0 ? 1 : -1));
    text += numbers.back().get_str() + (i == 999     ? " #" + std::string(200'000, '7') + "\n"
                                        : i % 3 == 0 ? "\r\n"
                                                     : ", ");
  }
  for (const u128 m : {u128{1'000'000'007}, (u128{1} << 64) - 59, ~u128{0} - 1}) {
    std::string expected;
    for (const mpz_class& x : numbers) {
      expected += oracle::big(oracle::residue(x, oracle::big(m))).get_str() + '\n';
    }
    EXPECT_TRUE(run(echo(text, "--threads 3 --mod " + oracle::big(m).get_str())).out == expected)
        << oracle::big(m);
  }
}

}  // namespace
}  // namespace moduli::test
