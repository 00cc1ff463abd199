// Taking turns at a work folder's files, with other runs of moduli and with AutoPrimeNet.
#pragma once

#include <filesystem>
#include <functional>

#include "moduli/checkpoints.hpp"
#include "platform/files.hpp"

namespace moduli::gimps {

/// What happens during a wait for a lock.
struct Waiting {
  /// Called several times a second. An exception from it ends the wait.
  std::function<void()> check_stop;
  mersenne::Notice notice;
};

/// Shuts out other threads and runs of moduli. It ends with its process, however that dies.
class FolderLock {
 public:
  /// Also removes each PeerLock that a killed run has left.
  FolderLock(const std::filesystem::path& folder, Waiting waiting);

 private:
  friend class PeerLock;

  Waiting waiting_;
  detail::LockFile file_;
};

/// AutoPrimeNet's lock on a file: whoever creates `<file>.lck` holds it.
class PeerLock {
 public:
  PeerLock(const FolderLock& held, const std::filesystem::path& file);
  PeerLock(const PeerLock&) = delete;
  PeerLock& operator=(const PeerLock&) = delete;
  ~PeerLock();

 private:
  std::filesystem::path path_;
};

}  // namespace moduli::gimps
