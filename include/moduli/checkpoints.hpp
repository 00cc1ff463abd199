// What lets a long job be watched, stopped and resumed.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace moduli::detail {
class CheckpointFiles;
}

namespace moduli::mersenne {

/// Takes a sentence for the user about trouble that the job has got over: a failed check, a damaged file.
using Notice = std::function<void(const std::string&)>;

/// Another process is running the same job in the same folder.
class JobInUse : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// A job's checks failed again and again, so the hardware is not to be trusted. Its checkpoints are sound.
class HardwareFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The saved states of the jobs that lead to one result. A job that is given these resumes from its newest
/// sound file, and saves at the interval and when its progress callback throws. For one thread at a time.
class Checkpoints {
 public:
  static constexpr double default_seconds = 300;

  /// Creates the folder.
  explicit Checkpoints(std::filesystem::path folder, double every_seconds = default_seconds);
  Checkpoints(const Checkpoints&) = delete;
  Checkpoints& operator=(const Checkpoints&) = delete;
  ~Checkpoints();

  /// Removes the jobs' files. Call it once the result is safe: until then a finished job keeps its last
  /// state.
  void discard();

  /// Whether a job that has ended has left any.
  [[nodiscard]] bool has_files() const;
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] double every_seconds() const { return every_seconds_; }

 private:
  friend class detail::CheckpointFiles;

  std::filesystem::path folder_;
  double every_seconds_;
  std::vector<std::unique_ptr<detail::CheckpointFiles>> jobs_;
};

}  // namespace moduli::mersenne
