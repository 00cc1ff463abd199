#include "platform/threads.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>
#include <vector>

namespace moduli::detail {
namespace {

bool visits_each_index_once(std::size_t count, int workers) {
  std::vector<std::atomic<int>> visits(count);
  std::vector<std::atomic<bool>> busy(workers);
  std::atomic<bool> shared_a_worker = false;
  parallel_for(count, workers, [&](std::size_t index, int worker) {
    if (busy.at(worker).exchange(true)) shared_a_worker = true;
    ++visits.at(index);
    busy.at(worker) = false;
  });
  return !shared_a_worker && std::all_of(visits.begin(), visits.end(), [](const auto& n) { return n == 1; });
}

// Each of two tasks waits for the other, which only a second thread can bring about.
bool runs_two_tasks_at_once() {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  std::atomic<int> started = 0;
  parallel_for(2, 2, [&](std::size_t /*index*/, int /*worker*/) {
    ++started;
    while (started < 2 && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  });
  return std::chrono::steady_clock::now() < deadline;
}

TEST(Pool, VisitsEachIndexOnce) {
  for (const int workers : {1, 2, 7, 3, 64, 2}) {
    for (const std::size_t count : {0, 1, 2, 3, 63, 64, 65, 10'000}) {
      EXPECT_TRUE(visits_each_index_once(count, workers)) << count << " tasks, " << workers << " workers";
    }
  }
}

TEST(Pool, WakesThreadsThatHaveGoneToSleep) {
  EXPECT_TRUE(runs_two_tasks_at_once());
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_TRUE(runs_two_tasks_at_once());
}

TEST(Pool, RethrowsAndStaysUsable) {
  for (const std::size_t faulty : {0, 50, 99}) {
    const auto call = [&] {
      parallel_for(100, 4, [&](std::size_t index, int /*worker*/) {
        if (index >= faulty) throw std::domain_error("from a task");
      });
    };
    EXPECT_THAT(call, testing::ThrowsMessage<std::domain_error>("from a task"));
    EXPECT_TRUE(visits_each_index_once(100, 4));
  }
}

TEST(Pool, AllowsNestedCalls) {
  std::atomic<int> correct = 0;
  parallel_for(20, 3, [&](std::size_t /*index*/, int /*worker*/) {
    correct += visits_each_index_once(30, 3) ? 1 : 0;
  });
  EXPECT_EQ(correct, 20);
}

TEST(Pool, ServesConcurrentCallers) {
  std::atomic<int> correct = 0;
  std::vector<std::thread> callers;
  for (const int workers : {2, 3, 4, 5}) {
    callers.emplace_back([&correct, workers] {
      for (int call = 0; call < 500; ++call) correct += visits_each_index_once(40, workers) ? 1 : 0;
    });
  }
  for (std::thread& caller : callers) caller.join();
  EXPECT_EQ(correct, 4 * 500);
}

TEST(Pool, StartsAfreshAfterFork) {
  // By default, EXPECT_EXIT forks with no exec.
  ASSERT_TRUE(runs_two_tasks_at_once());
  EXPECT_EXIT(_exit(runs_two_tasks_at_once() && visits_each_index_once(1000, 4) ? 0 : 1),
              testing::ExitedWithCode(0), "");
  EXPECT_TRUE(runs_two_tasks_at_once());
}

}  // namespace
}  // namespace moduli::detail
