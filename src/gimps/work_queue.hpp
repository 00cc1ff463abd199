// Hands out the lines of worktodo.txt, each to one job in one run, and takes their results.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "gimps/job.hpp"
#include "gimps/work_folder.hpp"

namespace moduli::gimps {

/// While it lives, no other job takes a line with its exponent. So those lines are done in their order.
struct Claim {
  Assignment work;
  std::string line;
  detail::LockFile lock;
};

/// For any number of threads. It reads the file anew for every call.
class WorkQueue {
 public:
  /// A folder with no work file is std::invalid_argument. Of the options it uses the callbacks.
  WorkQueue(std::filesystem::path folder, const WorkOptions& options);

  /// The first line that can be done now. It says why others cannot.
  std::optional<Claim> claim();
  void report(const Claim& claim, const Finding& finding);
  /// The line stays in the file, and is not handed out again.
  void give_up(const Claim& claim, const std::string& cause);
  /// Says which lines are left to other runs. Call it when no claim is alive.
  void close();

 private:
  void write_result(const Claim& claim, const Finding& finding);
  /// With the folder locked and in order.
  void take_turn(const std::function<void(WorkFolder&)>& action);
  /// The lines that could be done, were they not claimed.
  std::vector<std::pair<Line, Assignment>> feasible_lines(const std::string& text);
  [[nodiscard]] std::optional<Assignment> feasible_work(const Line& line) const;
  void say_kept(const Line& line, const std::string& cause) const;
  [[nodiscard]] std::optional<detail::LockFile> lock_exponent(std::uint32_t exponent) const;

  std::filesystem::path folder_;
  const WorkOptions& options_;
  std::mutex mutex_;
  /// The cause, by the line's text.
  std::map<std::string, std::string, std::less<>> given_up_;
  /// How many lines with each text have been explained.
  std::map<std::string, std::size_t> explained_;
};

}  // namespace moduli::gimps
