// Kills a run, or fills its disk, at each of its writes in turn. The linker routes those calls through here.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "gimps/work_fixture.hpp"
#include "moduli/runtime.hpp"

namespace {

enum class Accident { kill, full_disk };

Accident accident = Accident::kill;
/// Never 0 in the parent.
long calls_left = -1;

/// Whether the disk is full from now on.
bool meets_accident() {
  if (calls_left > 0) --calls_left;
  if (calls_left != 0) return false;
  if (accident == Accident::kill) std::raise(SIGKILL);
  errno = ENOSPC;
  return true;
}

}  // namespace

extern "C" {
ssize_t __real_pwrite(int descriptor, const void* bytes, size_t count, off_t offset);
int __real_unlink(const char* path);

ssize_t __wrap_pwrite(int descriptor, const void* bytes, size_t count, off_t offset) {
  return meets_accident() ? -1 : __real_pwrite(descriptor, bytes, count, offset);
}

int __wrap_fsync(int /*descriptor*/) { return meets_accident() ? -1 : 0; }

int __wrap_unlink(const char* path) {
  meets_accident();
  return __real_unlink(path);
}
}

namespace moduli::gimps {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsSubsetOf;

class WorkCrash : public WorkFixture, public testing::WithParamInterface<Accident> {
 protected:
  WorkCrash() { set_threads(1); }  // A forked child has no pool.

  void empty_the_folder() const {
    fs::remove_all(path());
    fs::create_directory(path());
  }

  /// False if the run ended before that call.
  [[nodiscard]] bool crash_at(long call) const {
    const pid_t child = fork();
    if (child == 0) {
      accident = GetParam();
      calls_left = call;
      try {
        run();
      } catch (const std::exception&) {
        _exit(calls_left == 0 ? 1 : 2);
      }
      _exit(calls_left == 0 ? 1 : 0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_TRUE(WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL : WEXITSTATUS(status) < 2) << status;
    return status != 0;
  }
};

TEST_P(WorkCrash, ReportsEachJobOnceThoughTheResultsAreMovedAway) {
  options_.proof_power = 1;
  long call = 1;
  for (bool crashed = true; crashed && !HasFailure(); ++call) {
    SCOPED_TRACE(call);
    empty_the_folder();
    write("worktodo.txt", "B1=20;PRP=1,2,521,-1,9,1\nkept\n");
    write("worktodo.add", "Factor=11,1,9\n");
    crashed = crash_at(call);
    write("all", read("results.json.txt"));
    fs::remove(path() / "results.json.txt");
    run();
    write("all", read("all") + read("results.json.txt"));
    EXPECT_THAT(outline("all"), ElementsAre("P-1 521 NF", "PRP-3 521 P", "TF 11 F"));
    EXPECT_EQ(read("worktodo.txt"), "kept\n");
    EXPECT_THAT(read("proof/521-1.proof"), testing::StartsWith("PRP PROOF"));
    EXPECT_THAT(names(), IsSubsetOf({"all", "proof", "results.json.txt", "worktodo.txt"}));
  }
  EXPECT_GT(call, 50);
}

TEST_P(WorkCrash, DoesALineThatIsAddedAgainAfterTheCrash) {
  for (long call = 1; !HasFailure(); ++call) {
    SCOPED_TRACE(call);
    empty_the_folder();
    write("worktodo.txt", "Factor=11,1,9\n");
    if (!crash_at(call)) break;
    EXPECT_TRUE(!read("worktodo.txt").empty() || !results().empty());
    write("worktodo.txt", read("worktodo.txt") + "Factor=11,1,9\n");
    run();
    EXPECT_THAT(outline(), ElementsAre("TF 11 F", "TF 11 F"));
  }
}

INSTANTIATE_TEST_SUITE_P(By, WorkCrash, testing::Values(Accident::kill, Accident::full_disk),
                         [](const auto& instance) {
                           return instance.param == Accident::kill ? "kill" : "full_disk";
                         });

}  // namespace
}  // namespace moduli::gimps
