// The run loop: a thread for each device takes jobs from the queue until none is left.
#include "gimps/work.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "gimps/work_queue.hpp"

namespace moduli::gimps {
namespace {

namespace fs = std::filesystem;

/// How often an idle device looks for lines that were added while the others work.
constexpr std::chrono::seconds idle_interval{5};

class Run {
 public:
  Run(const fs::path& folder, const WorkOptions& options)
      : folder_(folder), given_(options), options_(serialised()), queue_(folder, options_) {}

  void complete() {
    const std::vector<Device>& devices = given_.devices;
    {
      std::vector<std::jthread> others;
      for (std::size_t i = 1; i < devices.size(); ++i)
        others.emplace_back([this, device = devices[i]] { serve(device); });
      serve(devices.empty() ? std::nullopt : std::optional(devices.front()));
    }
    if (failure_) std::rethrow_exception(failure_);
    if (fault_) std::rethrow_exception(fault_);
    queue_.close();
  }

 private:
  /// Ends a job because the run has failed. No std::exception, so that nothing takes it for the job's own.
  struct Halt {};

  /// Calls one of the caller's callbacks, alone.
  template <class Callback>
  void call(const Callback& callback) {
    const std::lock_guard lock(mutex_);
    try {
      callback();
    } catch (...) {
      if (!failure_) failure_ = std::current_exception();
      throw;
    }
  }

  WorkOptions serialised() {
    WorkOptions options = given_;
    options.check_stop = [this] {
      call([&] {
        if (failure_) throw Halt{};
        given_.check_stop();
      });
    };
    options.progress = [this](std::uint32_t exponent, auto... state) {
      options_.check_stop();
      call([&] {
        if (exponent == running_.front()) given_.progress(exponent, state...);
      });
    };
    options.notice = [this](const std::string& text) { call([&] { given_.notice(text); }); };
    options.reported = [this](const std::string& line) { call([&] { given_.reported(line); }); };
    return options;
  }

  void serve(std::optional<Device> device) {
    try {
      for (bool more = true; more;) {
        options_.check_stop();
        const std::uint64_t ended_before = jobs_ended_;
        more = take_job(device) || wait_for_work(ended_before);
      }
    } catch (const mersenne::HardwareFault&) {
      const std::lock_guard lock(mutex_);
      fault_ = std::current_exception();
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
    }
    changed_.notify_all();
  }

  /// False if there is none to be had now.
  bool take_job(std::optional<Device> device) {
    // A claim and its entry in running_ are one step, or another device might take the run for finished.
    std::unique_lock claiming(claiming_);
    std::optional<Claim> claim = queue_.claim();
    if (!claim) return false;
    const std::uint32_t exponent = claim->work.exponent;
    call([&] { running_.push_back(exponent); });
    claiming.unlock();
    std::exception_ptr trouble;
    try {
      if (const std::optional<Finding> finding = attempt(*claim, device)) queue_.report(*claim, *finding);
    } catch (...) {
      trouble = std::current_exception();
    }
    {
      const std::lock_guard lock(mutex_);
      std::erase(running_, exponent);
      claim.reset();
      ++jobs_ended_;
    }
    changed_.notify_all();
    if (trouble) std::rethrow_exception(trouble);
    return true;
  }

  /// Empty if the trouble lies with the line, so that other lines may still be done.
  std::optional<Finding> attempt(const Claim& claim, std::optional<Device> device) {
    try {
      return run_job(claim.work, folder_, device, options_);
    } catch (const std::logic_error& error) {
      queue_.give_up(claim, error.what());
    } catch (const std::bad_alloc&) {
      queue_.give_up(claim, "there is not enough memory for it");
    } catch (const mersenne::HardwareFault&) {
      if (given_.devices.size() > 1)
        options_.notice(to_string(*device) + " keeps failing its checks, and takes no more jobs");
      throw;
    }
    return std::nullopt;
  }

  /// False once no device has a job, and none has ended since the caller looked at the queue.
  bool wait_for_work(std::uint64_t ended_before) {
    std::unique_lock lock(mutex_);
    if (jobs_ended_ != ended_before) return true;
    if (running_.empty()) return false;
    changed_.wait_for(lock, idle_interval, [&] { return failure_ || jobs_ended_ != ended_before; });
    return true;
  }

  fs::path folder_;
  const WorkOptions& given_;
  std::mutex claiming_;
  std::mutex mutex_;
  std::condition_variable changed_;
  /// The exponents, oldest job first.
  std::vector<std::uint32_t> running_;
  std::atomic<std::uint64_t> jobs_ended_ = 0;
  /// What ends the whole run.
  std::exception_ptr failure_;
  /// What ended one device's part in it.
  std::exception_ptr fault_;
  WorkOptions options_;
  WorkQueue queue_;
};

}  // namespace

void work(const fs::path& folder, const WorkOptions& options) { Run(folder, options).complete(); }

}  // namespace moduli::gimps
