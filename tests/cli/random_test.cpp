#include "cli/shell.hpp"

namespace moduli::test {
namespace {

TEST_P(CliOnDevice, RandomPrintsTheKnownDraws) {
  expect_lines(moduli_ + " random mrg31k3p --stream 1 --substream 2 --count 2", "751343361 67056719");
  expect_lines(moduli_ + " random lfsr113 --skip -2^100+7 --count 2", "3872182698 271383406");
  expect_lines(moduli_ + " random philox --skip 28454922 --count 1 --format binary | od -An -tu4 | xargs",
               "4294967166");
  expect_lines(moduli_ + " random mrg32k3a --count 600000 | tail -1",
               run("moduli random mrg32k3a --skip 599999 --count 1 | tr -d '\\n'").out);
}

class RandomCommand : public Shell {};

TEST_F(RandomCommand, TakesAStateInEachForm) {
  for (const std::string start :
       {"--seed 1", "--state 10407 1280795612 -169270483 -442010614 -603558397 -222347416 1489374793",
        "--state '(1280795612, 4125696813, 3852956682,3691408899; 4072619880 1489374793)'",
        "--state $(moduli random mrg32k3a --seed 1 --skip 5 --format state) --skip -5"}) {
    expect_lines("printf '%.12f\\n' $(moduli random mrg32k3a --count 1 --format uniform " + start + ")",
                 "0.677532828629");
  }
  expect_refusal("moduli random lfsr113 --state 1,8,16,128", "at least 2, 8, 16 and 128");
  expect_refusal("moduli random lfsr113 --state 2,8,16,1.5", "--state");
  expect_refusal("moduli random lfsr113 --stream 2^23", "past the period");
  expect_refusal("moduli random philox --state \"$(moduli random lfsr113 --format state)\"",
                 "not one of philox");
}

TEST_F(RandomCommand, EndsQuietlyWhenThePipeClosesButNotWhenTheDiskIsFull) {
  expect_lines("moduli random mrg31k3p --format binary | head -c 3000000 | wc -c", "3000000");
  expect_refusal("moduli random mrg31k3p --format binary >/dev/full", "No space left");
}

}  // namespace
}  // namespace moduli::test
