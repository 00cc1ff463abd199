// The changes to worktodo.txt and results.json.txt, each of which happens exactly once.
//
// A change writes the next worktodo.txt under another name, and then a record of what is under way. Renaming
// the first makes the change and marks it as made in one step. Whoever finds a record carries on from there.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "gimps/folder_lock.hpp"
#include "gimps/worktodo.hpp"

namespace moduli::gimps {

struct Report {
  /// For results.json.txt, without a line end.
  std::string result;
  /// The line of worktodo.txt that it answers. Empty if that is gone.
  std::string line;
  Fate fate = Fate::removed;
  /// The files and folders in the work folder that are of no more use once the result is safe.
  std::vector<std::string> spent;
};

/// Holds the locks on the folder and on worktodo.txt while it lives.
class WorkFolder {
 public:
  WorkFolder(std::filesystem::path folder, Waiting waiting);

  /// Completes what a run that was killed, or ran out of disk, had begun. Call it before the others.
  /// Returns the result that was under way, if there was one.
  std::optional<std::string> recover();

  /// Whether there is a worktodo.txt.
  [[nodiscard]] bool has_worktodo() const;
  [[nodiscard]] std::string worktodo() const;
  /// Moves the lines of worktodo.add to the end of worktodo.txt.
  void merge_additions();
  void report(const Report& report);

 private:
  using Edit = std::function<std::string(const std::string&)>;

  void stage(const Edit& edit) const;
  void replace_worktodo(const Edit& edit) const;
  void complete_merge() const;
  void complete_report(const Report& report, std::size_t earlier_copies) const;
  void append_once(const std::string& result, std::size_t earlier_copies) const;

  std::filesystem::path folder_;
  FolderLock folder_lock_;
  PeerLock worktodo_lock_;
};

}  // namespace moduli::gimps
