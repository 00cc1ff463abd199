// Files with several rows: batches, columns and residue number systems.
#include "cli/shell.hpp"

namespace moduli::test {
namespace {

using Rows = Shell;

TEST_P(CliOnDevice, NttTakesAnyLengthThatDividesPMinusOne) {
  expect_lines("echo 0 1 0 0 0 0 | " + moduli_ + " ntt - --mod 7", "1 3 2 6 4 5");
}

TEST_P(CliOnDevice, NttGivesEachRowItsPrime) {
  const std::string ntt = moduli_ + " ntt - ";
  expect_lines("echo 0 1 0 0  0 1 0 0 | " + ntt + "--mod 17,5", "1 13 16 4 1 2 4 3");
  expect_lines("echo 0 1  0 1 | " + ntt + "--mod 17,5 --shift -2", "15 2 3 2");
  expect_lines("echo -1 2^200+1 -2^200 | " + ntt + "--mod 17,5,2^127-1",
               "16 2 170141183460469222286954337976593678335");
  EXPECT_EQ(run("seq 4 | " + ntt + "--mod 17,5 --json").out,
            R"({"moduli": ["17","5"], "length": 2, "roots": ["16","4"], "values": ["3", "16", "2", "4"]})"
            "\n");
}

TEST_P(CliOnDevice, NttTakesBatchesAndColumns) {
  const std::string ntt = moduli_ + " ntt - ";
  expect_lines("seq 6 | " + ntt + "--mod 17 --length 2", "3 16 7 16 11 16");
  expect_lines("seq 8 | " + ntt + "--mod 17,5 --length 2", "3 16 2 4 11 16 0 4");
  expect_lines("seq 6 | " + ntt + "--mod 17 --columns 3", "5 7 9 14 14 14");
  expect_lines("seq 16 | " + ntt + "--mod 17,5 --length 2 --columns 2",
               "4 6 15 15 2 4 3 3 3 5 15 15 3 0 3 3");
  const std::string all = "--mod 998244353,2^64-2^32+1 --length 4096 --columns 3 --wrap negacyclic";
  expect_lines(
      "seq 49152 | " + ntt + all + " | " + ntt + all + " --inverse | cmp - <(seq 49152) && echo same",
      "same");
}

TEST_P(CliOnDevice, ExtendsColumns) {
  // The values of 2 + x and of 5 at 1 and -1, and then at 3 times the powers of 13.
  expect_lines("echo 3 5 1 5 | " + moduli_ + " extend - --mod 17 --columns 2 --blowup 2 --shift 3",
               "5 5 7 5 16 5 14 5");
  expect_refusal("seq 4 | " + moduli_ + " extend - --mod 17 --blowup 8", "use a length up to 16");
}

TEST_F(Rows, NttRefusesWhatDoesNotFit) {
  expect_refusal("seq 7 | moduli ntt - --mod 17,5", "is 7: with 2 moduli, use a multiple of 2");
  expect_refusal("seq 8 | moduli ntt - --mod 17 --length 4 --columns 3",
                 "with --length 4 and --columns 3, use a multiple of 12");
  expect_refusal("seq 8 | moduli ntt - --mod 17 --columns 0", "--columns: '0' is out of range");
  expect_refusal("seq 8 | moduli ntt - --mod 17,", "a prime in --mod: '' is not an integer");
  expect_refusal("seq 8 | moduli ntt - --mod 17,21", "21");
  expect_refusal("seq 8 | moduli ntt - --mod 17,5 --shift 2^127", "--shift is too large for several primes");
}

TEST_P(CliOnDevice, ConvertsAndRescales) {
  write("a", "500 -1 0 9000\n500 -1 0 9000");
  const std::string convert = moduli_ + " convert-base a --base 97,193 --to ";
  expect_lines(convert + "1000,2^100", "500 720 0 0 500 18720 0 9000");
  expect_lines(convert + "1000 --method centred", "500 999 0 0");
  // 1 is lifted to 2 * 5 + 2 * 3.
  expect_lines("echo 1 1 | " + moduli_ + " convert-base - --base 3,5 --to 100 --method fast", "16");
  expect_lines(moduli_ + " rescale a --base 97,193", "3 0 0 47");
  EXPECT_EQ(run("echo 500 500 9000 9000 | " + moduli_ + " rescale - --base 97,193 --length 1 --json").out,
            R"({"moduli": ["97"], "length": 1, "values": ["3", "47"]})"
            "\n");
}

TEST_P(CliOnDevice, SubstitutesAPower) {
  write("a", "1 2 3 4\n1 2 3 4");
  const std::string automorphism = moduli_ + " automorphism - --base 17,97 --power ";
  expect_lines(automorphism + "3 <a", "1 4 14 2 1 4 94 2");
  expect_lines(automorphism + "-2^200-1 <a", "1 13 14 15 1 93 94 95");
  for (const std::string order : {" --order natural", " --order bit-reversed"}) {
    const std::string ntt = moduli_ + " ntt - --mod 17,97 --wrap negacyclic" + order;
    expect_lines(ntt + " <a | " + automorphism + "3" + order + " | " + ntt + " --inverse",
                 "1 4 14 2 1 4 94 2");
  }
}

TEST_F(Rows, BasesThatCannotWorkAreRefused) {
  expect_refusal("seq 4 | moduli convert-base - --base 4,6 --to 7", "use coprime moduli");
  expect_refusal("seq 4 | moduli convert-base - --base 4,7 --to 9 --method centred", "use odd ones");
  expect_refusal("seq 4 | moduli convert-base - --base 5,7 --to 9,0",
                 "a modulus in --to: '0' is out of range");
  expect_refusal("seq 4 | moduli rescale - --base 3,5,7", "with 3 moduli, use a multiple of 3");
  expect_refusal("seq 4 | moduli rescale - --base 7", "use two or more");
  expect_refusal("seq 4 | moduli automorphism - --base 7 --power 2", "an odd power");
  expect_refusal("seq 3 | moduli automorphism - --base 7 --power 3", "rows of a power of two");
}

}  // namespace
}  // namespace moduli::test
