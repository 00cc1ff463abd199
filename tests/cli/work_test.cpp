#include "cli/shell.hpp"

namespace moduli::test {
namespace {

using testing::HasSubstr;

class WorkCommand : public Shell {};

TEST_P(CliOnDevice, WorkPrintsEachResultAndWhyALineIsKept) {
  write("worktodo.txt",
        "ECM=1,2,1277,-1,5000\nTest=4099\nPRP=4423\nFactor=11,1,9\nPminus1=1,2,2467,-1,1000,1000\n");
  const Outcome outcome = run(moduli_ + " work");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out,
            "M4099 is composite (LL, res64 803da1c04d0b66ed)\n"
            "M4423 is a probable prime (PRP-3, res64 0000000000000001)\n"
            "M11 has the factors 23, 89 from 2^1 to 2^9\n"
            "M2467 has the factor 6997351828321 by P-1 with B1 = 1000, B2 = 1000\n");
  EXPECT_THAT(outcome.err, HasSubstr("line 1 of worktodo.txt, 'ECM=1,2,1277,-1,5000', is kept"));
}

TEST_F(WorkCommand, TakesAFolderAndAProofPower) {
  const Outcome outcome = run("mkdir d; echo PRP=1277 >d/worktodo.txt; moduli work d --proof-power 3 --json");
  EXPECT_EQ(outcome.out, read("d/results.json.txt"));
  expect_lines("md5sum <d/proof/1277-3.proof | cut -c-32", "f552f388aa55d749a9c91dd0102545f0");
}

TEST_F(WorkCommand, RefusesBeforeItStarts) {
  expect_refusal("moduli work", "no ./worktodo.txt");
  expect_refusal("touch worktodo.txt; moduli work worktodo.txt", "not a folder");
  expect_refusal("moduli work --proof-power 13", "--proof-power");
}

TEST_F(WorkCommand, ManyRunsDoEachLineOnce) {
  expect_lines(R"(for p in 3 5 7 11 13 17 19 23 29 31 4099 4423; do echo Test=$p; done >worktodo.txt
                  for i in 1 2 3; do moduli work >/dev/null 2>&1 & done; wait
                  cut -d, -f2 results.json.txt | sort | uniq -u | wc -l; wc -c <worktodo.txt)",
               "12 0");
}

TEST_F(WorkCommand, ASignalSavesAndStops) {
  write("worktodo.txt", "Test=6972593\n");
  expect_lines(R"(moduli work --device cpu 2>/dev/null &
                  until [ -d M6972593-ll.checkpoints ] || ! kill -0 $!; do sleep 0.01; done
                  kill -TERM $!; wait $! 2>/dev/null; echo $?; ls -A | grep -v '^\.[eos]'; cat worktodo.txt)",
               "143 M6972593-ll.checkpoints worktodo.txt Test=6972593");
}

}  // namespace
}  // namespace moduli::test
