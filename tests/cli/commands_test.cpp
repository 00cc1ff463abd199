// Each command's results, and its refusals.
#include <gmpxx.h>

#include <csignal>

#include "cli/shell.hpp"

namespace moduli::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using Cli = Shell;

TEST_F(Cli, NumbersHaveManyForms) {
  expect_lines(
      "for n in 007 +7 -1 0xfF -0X10 2^61-1 2^64-2^32+1 119*2^23+1 -2^2 0^0 1^99999999999999999999; do\n"
      "moduli mulmod \"$n\" 1 10^20; done",
      "7 7 99999999999999999999 255 99999999999999999984 2305843009213693951 18446744069414584321 "
      "998244353 99999999999999999996 1 1");
}

TEST_F(Cli, BadNumbersAreRefused) {
  for (const std::string text :
       {"", "x", "1.5", "1e9", "0x", "12a", "1,000", "2^", "2^-1", "2^3^4", "2**3", "5-3", "1 2"}) {
    expect_refusal("moduli mulmod 3 '" + text + "' 7", "B: '" + text + "' is not an integer: use decimal");
  }
  expect_refusal("moduli mulmod 3 9^999999999999999999999 7", "too large: use a number below 2^268435456");
  for (const std::string modulus : {"0", "-7", "2^128+1"}) {
    expect_refusal("moduli mulmod 3 5 " + modulus, "use 1 to 2^128");
  }
}

TEST_F(Cli, ProductsPowersAndInversesMatchGmp) {
  const mpz_class a = -(mpz_class(1) << 300) + 3;
  const mpz_class e = (mpz_class(1) << 200) - 12345;
  for (const mpz_class& m :
       std::vector<mpz_class>{1, 1'000'000'007, (mpz_class(1) << 64) - 2, mpz_class(1) << 128}) {
    const auto power = [&](const mpz_class& exponent) {
      mpz_class result;
      mpz_powm(result.get_mpz_t(), a.get_mpz_t(), exponent.get_mpz_t(), m.get_mpz_t());
      return result.get_str();
    };
    expect_lines("moduli mulmod -2^300+3 -2^300+3 " + m.get_str(), power(2));
    expect_lines("moduli powmod -2^300+3 2^200-12345 " + m.get_str(), power(e));
    expect_lines("moduli powmod -2^300+3 -2^200+12345 " + m.get_str(), power(-e));
    expect_lines("moduli powmod -2^300+3 0 " + m.get_str(), power(0));
    expect_lines("moduli invmod -2^300+3 " + m.get_str(), power(-1));
  }
  EXPECT_EQ(run("moduli mulmod 3 5 0x7F --json").out, "{\"result\": \"15\", \"modulus\": \"127\"}\n");
  expect_refusal("moduli invmod 6 9", "no inverse modulo 9, since both are multiples of 3");
  expect_refusal("moduli powmod 0 -1 7", "no inverse modulo 7");
}

TEST_F(Cli, IsprimeSaysHowSureItIs) {
  expect_lines("moduli isprime 2^61-1 561 2^127-1 2^128+1 2^521-1 1 -7",
               "prime composite probable-prime composite probable-prime not-prime not-prime");
  EXPECT_EQ(run("moduli isprime 0x11 --json").out, "{\"n\": \"17\", \"status\": \"prime\"}\n");
  expect_refusal("moduli isprime 7 2^86243-1", "moduli mersenne");
}

TEST_F(Shell, Factors) {
  expect_lines("moduli factor 360; moduli factor 1; moduli factor 2^67-1",
               "2 2 2 3 3 5 193707721 761838257287");
  EXPECT_EQ(run("moduli factor 12 --json").out, "{\"n\": \"12\", \"factors\": [\"2\",\"2\",\"3\"]}\n");
  expect_refusal("moduli factor 0", "use 1 to");
}

TEST_F(Cli, PrimesListsTheLargest) {
  expect_lines("moduli primes --bits 8 --length 8 --count 2", "241 193");
  expect_lines("moduli primes --bits 64 --length 2^31", "18446744069414584321");
  expect_refusal("moduli primes --bits 8 --length 8 --count 3", "use more bits");
  expect_refusal("moduli primes --bits 129", "use 2 to 128");
  expect_refusal("moduli primes --bits 50 --count -1", "use 0 to 1000000");
}

TEST_P(CliOnDevice, Ntt) {
  const std::string ntt = moduli_ + " ntt - ";
  expect_lines("seq 8 | " + ntt + "--mod 17", "2 1 12 3 13 6 14 8");
  expect_lines("seq 8 | " + ntt + "--mod 17 --order bit-reversed", "2 13 12 14 1 6 3 8");
  expect_lines("seq 8 | " + ntt + "--mod 17 --root 2", "2 8 14 6 13 3 12 1");
  // The polynomial x gives the points at which the transform evaluates.
  expect_lines("echo 0 1 0 0 | " + ntt + "--mod 17 --wrap negacyclic", "2 8 15 9");
  expect_lines("echo 0 1 0 0 | " + ntt + "--mod 17 --shift -14", "3 5 14 12");
  for (const std::string options : {"--mod 998244353", "--mod 2^64-2^32+1 --wrap negacyclic",
                                    "--mod 170141183460469231731687335601721311233 --order bit-reversed"}) {
    expect_lines("seq 65536 | " + ntt + options + " | " + ntt + options +
                     " --inverse | cmp - <(seq 65536) && echo same",
                 "same");
  }
  EXPECT_EQ(run("echo 1 2 | " + ntt + "--mod 17 --json").out,
            R"({"modulus": "17", "length": 2, "root": "16", "values": ["3", "16"]})"
            "\n");
}

TEST_P(CliOnDevice, Convolve) {
  const std::string convolve = moduli_ + " convolve ";
  write("a", "1 -2 3");
  write("b", "4 5");
  expect_lines("seq 8 | " + convolve + "- - --mod 17", "1 4 10 3 1 5 16 1 11 11 0 11 9 10 13");
  expect_lines(convolve + "a b", "4 -3 2 15");
  expect_lines(convolve + "a b --wrap cyclic", "19 -3 2");
  expect_lines(convolve + "a b --wrap negacyclic --mod 10", "9 7 2");
  expect_lines(convolve + "a b --mod 1", "0 0 0 0");
  expect_lines(convolve + "a b --mod 2^32", "4 4294967293 2 15");
  expect_lines(convolve + "a b --mod 2^128", "4 340282366920938463463374607431768211453 2 15");
  const mpz_class least = -(mpz_class(1) << 127);
  expect_lines("echo -2^127 1 | " + convolve + "- -",
               mpz_class(least * least).get_str() + ' ' + mpz_class(2 * least).get_str() + " 1");
}

TEST_P(CliOnDevice, MultiplyAndSquareMatchGmp) {
  const std::string multiply = moduli_ + " multiply ";
  expect_lines("for b in 7 -7 0; do " + multiply + "-6 $b; done", "-42 42 0");
  expect_lines("echo -5 | " + multiply + "- -", "25");
  EXPECT_EQ(run(moduli_ + " square 2^32 --json").out, "{\"result\": \"18446744073709551616\"}\n");
  mpz_class a;
  mpz_ui_pow_ui(a.get_mpz_t(), 3, 500'000);
  write("a", a.get_str());
  EXPECT_TRUE(run(moduli_ + " square a").out == mpz_class(a * a).get_str() + '\n');
  EXPECT_TRUE(run(multiply + "- 1-2^700000 <a").out == mpz_class(a - (a << 700'000)).get_str() + '\n');
}

TEST_P(CliOnDevice, BenchTimesTheChosenRows) {
  EXPECT_THAT(run(moduli_ + " bench 30-bit/2^10").out,
              ContainsRegex("^ntt/" + GetParam() + "[^\n]* forward .*s/call[^\n]*\n$"));
  EXPECT_THAT(run(moduli_ + " bench 998244353/2^10 --json").out,
              ContainsRegex("convolve/.*\"seconds\": [0-9]"));
}

TEST_F(Cli, AnOperandIsANumberBeforeItIsAFile) {
  write("12", "# A comment\n-0x10\n");
  write("1.txt", "3");
  expect_lines("moduli square 12; moduli square ./12; moduli multiply 1.txt <(echo 5)", "144 256 15");
  expect_refusal("moduli multiply 2 absent.txt", "'absent.txt' is not an integer");
  expect_refusal("moduli square 1.5", "No file of that name");
  expect_refusal("moduli square 2^2^2", "is not an integer");
  expect_refusal("moduli square 9^10000000000", "is too large");
  expect_refusal("moduli square .", "cannot read .");
  expect_refusal("moduli square -", "standard input has no numbers");
  expect_refusal("echo 1,234 | moduli square -", "line 1: '234' follows the number");
}

TEST_F(Cli, TransformsRefuseWhatCannotWork) {
  expect_refusal("seq 32 | moduli ntt - --mod 17", "97");
  expect_refusal("seq 8 | moduli ntt - --mod 49", "prime");
  expect_refusal("seq 8 | moduli ntt - --mod 2^128", "prime");
  expect_refusal("seq 7 | moduli ntt - --mod 17", "a length that divides 16");
  expect_refusal("seq 8 | moduli ntt - --mod 17 --root 4", "order");
  expect_refusal("seq 8 | moduli ntt - --mod 17 --wrap sideways", "cyclic,negacyclic");
  expect_refusal("seq 8 | moduli ntt -", "--mod is required");
  expect_refusal("echo 2^127 | moduli convolve - -", "line 1: too large for an exact product");
  expect_refusal("ulimit -d 200000; { yes 1 || true; } | moduli ntt - --mod 17 --threads 1",
                 "use a smaller size");
}

TEST_F(Cli, BenchHasTheTriplesBesideThePercentOperator) {
  const Outcome outcome = run("moduli bench mulmod/array");
  EXPECT_EQ(outcome.status, 0);
  for (const std::string m : {"0x7F", "0x7FFFFFFFFFFFFFC5", "0xFFFFFFFFFFFFFFF5", "0x1FFFFFFFFFFFFFFB"}) {
    EXPECT_THAT(outcome.out, ContainsRegex(m + " [^\n]* % "));
  }
  expect_refusal("moduli bench nothing", "or mulmod");
}

TEST_F(Cli, CommonOptionsGoBeforeOrAfterTheCommand) {
  for (const char* script :
       {"moduli --json --threads 3 --device cpu info", "moduli info --device=cpu --threads 3 --json",
        "MODULI_THREADS=3 moduli --json info"}) {
    EXPECT_THAT(run(script).out, ContainsRegex(R"(^\{"version": .*"threads": 3\})")) << script;
  }
  EXPECT_THAT(run("MODULI_ISA=scalar moduli info").out, HasSubstr("instruction set  scalar"));
  expect_refusal("moduli info --threads 0", "use 1 to 1024");
  expect_refusal("MODULI_THREADS=many moduli info", "MODULI_THREADS is 'many'");
  expect_refusal("MODULI_ISA=mmx moduli info", "MODULI_ISA is 'mmx'");
  expect_refusal("moduli info --device tpu", "use cpu, cuda or cuda:N");
  expect_refusal("seq 8 | moduli ntt - --mod 17 --device cuda:99", "cuda:99 is missing");
}

TEST_F(Cli, BadUsageShowsWhatWorks) {
  expect_refusal("moduli", "Use one of the commands info, mulmod");
  expect_refusal("moduli frobnicate", "frobnicate");
  expect_refusal("moduli mulmod 3 5", "For example:\n  moduli mulmod");
  expect_refusal("moduli mulmod 3 5 7 11", "11");
  expect_refusal("moduli info --verbose", "--verbose");
}

TEST_F(Cli, HelpHasExamples) {
  for (const std::string command :
       {"", "info", "mulmod", "powmod", "invmod", "isprime", "factor", "primes", "ntt", "convolve",
        "multiply", "square", "convert-base", "rescale", "automorphism", "bench"}) {
    const Outcome outcome = run("moduli " + command + " --help");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("Examples:\n  moduli " + command));
  }
  EXPECT_THAT(run("moduli --version").out, ContainsRegex("^moduli [0-9]+\\."));
}

TEST_F(Cli, AFailedWriteIsNotASuccess) {
  expect_refusal("moduli mulmod 3 5 7 >/dev/full", "cannot write to standard output: No space left");
  expect_refusal("moduli --help >&-", "cannot write to standard output");
  const Outcome cut_short =
      run("seq 262144 | env --default-signal=PIPE moduli ntt - --mod 998244353 | head -n 1");
  EXPECT_EQ(cut_short.status, 128 + SIGPIPE);
  EXPECT_EQ(cut_short.err, "");
}

TEST_F(Cli, ProgressShowsOnlyOnATerminal) {
  EXPECT_EQ(run("moduli bench mulmod/array").err, "");
  EXPECT_THAT(run("script -qec 'moduli bench mulmod/array >/dev/null' /dev/null").out,
              ContainsRegex("bench \\[#+ +\\] [0-9]+%  .* rows/s  .* left"));
}

}  // namespace
}  // namespace moduli::test
