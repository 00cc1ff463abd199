// What every long job does between its stretches of work: pace them, report progress, and save.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "jobs/checkpoint_files.hpp"
#include "moduli/core/config.hpp"
#include "platform/threads.hpp"

namespace moduli::detail {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// The steps of a run whose extra cost is below a hundredth.
inline constexpr std::uint64_t shortest_stride = 32;

/// While it lives, the job is interrupted only through `reached`, where its state is whole.
class Supervisor {
 public:
  using Progress = std::function<void(u128 done, u128 total)>;

  /// `job` names the files, so it must tell apart all jobs that would not share a state.
  Supervisor(const std::string& job, mersenne::Checkpoints* checkpoints, mersenne::Notice notice,
             Progress progress, std::uint64_t least_stride = shortest_stride);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  /// The newest saved state for which `fits` holds.
  std::optional<State> resume(const std::function<bool(const State&)>& fits);

  /// The steps to take before the next call of `reached`, for about ten calls a second.
  [[nodiscard]] std::uint64_t stride() const { return stride_; }

  /// Reports progress, and saves if that is due or the callback throws.
  void reached(u128 done, u128 total, const Snapshot& snapshot);

  /// Saves, unless the job has been so short that doing it again costs nothing.
  void secure(const Snapshot& snapshot);

  void tell(const std::string& message) const;

 private:
  void pace(u128 done);
  void save(const Snapshot& snapshot);

  CheckpointFiles* files_;
  double interval_;
  mersenne::Notice notice_;
  Progress progress_;
  std::uint64_t least_stride_;
  std::uint64_t stride_;
  u128 last_done_ = 0;
  Stopwatch clock_;
  double last_reached_ = 0;
  double next_save_;
  bool worth_saving_ = false;
  bool failing_ = false;
  std::optional<Interruptible> uninterrupted_;
};

/// The name of a job on 2^p - 1.
inline std::string job_name(std::uint64_t exponent, const std::string& work) {
  return "M" + std::to_string(exponent) + "." + work;
}

}  // namespace moduli::detail
