// One job's files in a folder: its lock, its generations of checkpoints, and whatever else goes with them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "jobs/checkpoint_format.hpp"
#include "moduli/checkpoints.hpp"

namespace moduli::detail {

class CheckpointFiles {
 public:
  static constexpr int generations = 3;
  static constexpr int most_companions = 16;

  /// The files of that job, which the checkpoints own. Throws JobInUse. A folder that takes no lock, being
  /// full or read-only, is no error until there is something to save.
  static CheckpointFiles& open(mersenne::Checkpoints& checkpoints, const std::string& job);

  explicit CheckpointFiles(const std::filesystem::path& folder, const std::string& job)
      : job_(job), stem_((folder / job).string()) {}

  [[nodiscard]] bool locked() const { return lock_.has_value(); }

  /// The newest state that is sound, and that `fits`.
  std::optional<State> load(const std::function<bool(const State&)>& fits, const mersenne::Notice& notice);
  /// If it throws, the earlier generations are still there.
  void save(const Snapshot& snapshot);

  /// The path of a file for the job's own use, which is discarded with the rest. `number` is below
  /// most_companions.
  [[nodiscard]] std::filesystem::path companion(int number) const {
    return stem_ + ".data-" + std::to_string(number);
  }
  /// Before one is written.
  void expect_companion();

  /// Lets go of the lock, unless there are files for it to guard.
  void close();
  void discard();

 private:
  void lock();
  [[nodiscard]] std::string generation(int age) const;

  std::string job_;
  std::string stem_;
  std::optional<LockFile> lock_;
  bool has_files_ = false;
};

}  // namespace moduli::detail
