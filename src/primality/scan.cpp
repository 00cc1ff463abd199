// Many tests at once, each on a thread of its own. The caller's thread starts them, and reports them in
// order.
#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <set>
#include <thread>

#include "jobs/supervisor.hpp"
#include "moduli/core/prime.hpp"
#include "platform/threads.hpp"
#include "primality/seats.hpp"

namespace moduli::mersenne {
namespace {

// Of the finished tests that wait for an earlier one. Those with checkpoints hold a few open files.
constexpr std::size_t most_waiting = 100'000;
constexpr std::size_t most_with_files = 100;

// A smaller test ends within a fraction of a second, and is left to.
constexpr std::uint32_t least_exponent_worth_a_file = 10'000;

constexpr std::chrono::milliseconds progress_interval{100};

struct Cancelled {};

struct Job {
  std::uint32_t exponent = 0;
  detail::Seat seat;
  std::optional<Checkpoints> checkpoints;
  bool ready = false;  // To be reported.
  bool kept = false;
  // Under the scan's mutex.
  std::string stage;
  std::uint64_t done = 0, total = 0;
  bool finished = false;
  std::exception_ptr error;
  TestResult result{};
  std::thread thread;

  [[nodiscard]] bool has_files() const { return checkpoints && checkpoints->has_files(); }
};

class Scan {
 public:
  explicit Scan(const ScanOptions& options)
      : options_(options),
        seats_(options.each.device ? std::vector{*options.each.device} : options.devices,
               options.each.engine) {}

  void run(const std::function<std::optional<std::uint64_t>()>& next,
           const std::function<void(const TestResult&)>& report) {
    std::optional<std::uint64_t> upcoming = next();
    std::optional<std::uint64_t> after = upcoming ? next() : std::nullopt;
    while (upcoming || !jobs_.empty()) {
      while (upcoming && start(*upcoming, !after && jobs_.empty())) {
        upcoming = after;
        if (after) after = next();
      }
      wait();
      report_finished(report);
    }
  }

  /// Each test that is still running saves its state and ends.
  void cancel() {
    cancelled_ = true;
    for (Job& job : jobs_) {
      if (job.thread.joinable()) job.thread.join();
    }
    pass_on_notices();
  }

  /// For each test that has a result, and is not yet reported.
  void keep_waiting() {
    since_kept_ = {};
    if (!options_.keep) return;
    for (Job& job : jobs_) {
      if (job.kept || !(job.ready || cancelled_) || !job.finished || job.error) continue;
      job.kept = true;
      options_.keep(job.result);
      discard_files(job);
    }
  }

 private:
  void discard_files(Job& job) {
    with_files_ -= job.ready && job.has_files() ? 1 : 0;
    if (job.checkpoints) job.checkpoints->discard();
  }

  bool start(std::uint64_t exponent, bool alone) {
    // A bad exponent is refused in its turn, after the results before it.
    if ((exponent < 2 || exponent > max_exponent) && !jobs_.empty()) return false;
    detail::checked_exponent(exponent);
    // Two tests of one exponent would share their files.
    if (failed_ || jobs_.size() >= most_waiting || with_files_ >= most_with_files ||
        exponents_.contains(exponent))
      return false;
    const std::optional<detail::Seat> seat =
        seats_.take(exponent, options_.each.iterations.value_or(exponent), alone);
    if (!seat) return false;
    Job& job = jobs_.emplace_back();
    job.exponent = static_cast<std::uint32_t>(exponent);
    job.seat = *seat;
    if (const Checkpoints* model = options_.each.checkpoints)
      job.checkpoints.emplace(model->folder(), model->every_seconds());
    exponents_.insert(exponent);
    running_.push_back(&job);
    if (is_prime(exponent) || options_.each.iterations) {
      job.thread = std::thread([this, &job] { work(job); });
    } else {
      work(job);  // It takes less time than a thread's start.
    }
    return true;
  }

  TestOptions options_for(Job& job) {
    TestOptions options = options_.each;
    options.device = job.seat.device;
    if (!options.memory && job.seat.sharing > 1) options.memory = detail::shared_seat_bytes;
    options.checkpoints = job.checkpoints ? &*job.checkpoints : nullptr;
    options.progress = [this, &job](std::uint64_t done, std::uint64_t total) {
      if (cancelled_ && job.exponent >= least_exponent_worth_a_file) throw Cancelled{};
      const std::lock_guard lock(mutex_);
      job.done = done;
      job.total = total;
    };
    options.stage = [this, &job](std::string_view stage) {
      const std::lock_guard lock(mutex_);
      job.stage = stage;
      job.total = 0;
    };
    options.notice = [this](const std::string& message) {
      const std::lock_guard lock(mutex_);
      notices_.push_back(message);
    };
    return options;
  }

  void work(Job& job) {
    std::optional<detail::SingleThreaded> one_core;
    if (job.seat.sharing > 1) one_core.emplace();
    try {
      job.result = options_.method(job.exponent, options_for(job));
    } catch (...) {
      job.error = std::current_exception();
    }
    {
      const std::lock_guard lock(mutex_);
      job.finished = true;
      ++newly_finished_;
    }
    finishing_.notify_one();
  }

  // Until a test ends or it is time to show progress. Then frees the seats of those that have ended.
  void wait() {
    std::unique_lock lock(mutex_);
    finishing_.wait_for(lock, progress_interval, [this] { return newly_finished_ != 0; });
    newly_finished_ = 0;
    std::erase_if(running_, [this](Job* job) {
      if (!job->finished) return false;
      if (job->thread.joinable()) job->thread.join();
      seats_.leave(job->seat);
      job->ready = true;
      with_files_ += job->has_files() ? 1 : 0;
      failed_ = failed_ || job->error != nullptr;
      return true;
    });
  }

  void report_finished(const std::function<void(const TestResult&)>& report) {
    pass_on_notices();
    for (; !jobs_.empty() && jobs_.front().ready; jobs_.pop_front()) {
      Job& job = jobs_.front();
      if (job.error) std::rethrow_exception(job.error);
      job.kept = true;  // If this fails, so would that.
      report(job.result);
      exponents_.erase(job.exponent);
      discard_files(job);
    }
    const Checkpoints* model = options_.each.checkpoints;
    const double interval = model != nullptr ? model->every_seconds() : Checkpoints::default_seconds;
    if (with_files_ >= most_with_files || since_kept_.seconds() > std::max(interval, 1.0)) keep_waiting();
    if (jobs_.empty() || !options_.progress) return;
    std::unique_lock lock(mutex_);
    const Job& job = jobs_.front();
    const std::string stage = job.stage;
    const std::uint64_t done = std::min(job.done, job.total);
    const std::uint64_t total = job.total;
    lock.unlock();
    options_.progress(job.exponent, stage, done, total);
  }

  void pass_on_notices() {
    std::unique_lock lock(mutex_);
    const std::vector<std::string> notices = std::exchange(notices_, {});
    lock.unlock();
    if (!options_.each.notice) return;
    for (const std::string& message : notices) options_.each.notice(message);
  }

  const ScanOptions& options_;
  detail::Seats seats_;
  std::list<Job> jobs_;
  std::set<std::uint64_t> exponents_;
  std::vector<Job*> running_;
  std::size_t with_files_ = 0;
  detail::Stopwatch since_kept_;
  bool failed_ = false;
  std::atomic<bool> cancelled_{false};
  std::mutex mutex_;
  std::condition_variable finishing_;
  int newly_finished_ = 0;
  std::vector<std::string> notices_;
};

}  // namespace

void scan(const std::function<std::optional<std::uint64_t>()>& next,
          const std::function<void(const TestResult&)>& report, const ScanOptions& options) {
  Scan scan(options);
  try {
    scan.run(next, report);
  } catch (...) {
    scan.cancel();
    scan.keep_waiting();
    throw;
  }
}

std::vector<TestResult> scan(std::span<const std::uint64_t> exponents, const ScanOptions& options) {
  for (const std::uint64_t exponent : exponents) detail::checked_exponent(exponent);
  std::vector<TestResult> results;
  std::size_t given = 0;
  scan([&] { return given < exponents.size() ? std::optional(exponents[given++]) : std::nullopt; },
       [&results](const TestResult& result) { results.push_back(result); }, options);
  return results;
}

}  // namespace moduli::mersenne
