// Does the work in a folder's worktodo.txt, and reports it in results.json.txt.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "moduli/checkpoints.hpp"
#include "moduli/device.hpp"
#include "moduli/engine.hpp"

namespace moduli::gimps {

/// The callbacks are called on any thread, one at a time. An exception from one saves and ends every job.
struct WorkOptions {
  /// Each runs one job at a time. With none, one job at a time runs on the device that is fastest for it.
  std::vector<Device> devices = {};
  /// 0 for no proof. By default the usual power for the exponent.
  std::optional<int> proof_power = {};
  double checkpoint_seconds = mersenne::Checkpoints::default_seconds;
  /// For the second stage of P-1: see Pm1Options.
  std::optional<std::uint64_t> memory = {};
  /// By default the quickest.
  std::optional<mersenne::Engine> engine = {};
  /// Called several times a second, by every job and during every wait.
  std::function<void()> check_stop = [] {};
  /// For the job that has run longest.
  std::function<void(std::uint32_t exponent, std::string_view stage, std::uint64_t done, std::uint64_t total)>
      progress = [](auto...) {};
  /// Also hears, once, why a line stays in the file.
  mersenne::Notice notice = [](const std::string&) {};
  /// Gets each line of results.json.txt, once it is on the disk.
  std::function<void(const std::string&)> reported = [](const std::string&) {};
};

/// Returns when no line is left that this run can do. A device with a HardwareFault takes no more jobs, and
/// the fault is thrown when the others have finished.
void work(const std::filesystem::path& folder, const WorkOptions& options = {});

}  // namespace moduli::gimps
