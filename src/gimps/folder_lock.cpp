#include "gimps/folder_lock.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <system_error>
#include <thread>

namespace moduli::gimps {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr const char* folder_lock_name = ".moduli-lock";

template <class Attempt>
auto keep_trying(const Waiting& waiting, const std::string& complaint, const Attempt& attempt) {
  const auto patience_ends = std::chrono::steady_clock::now() + 2s;
  bool complained = false;
  for (auto pause = 1ms;; pause = std::min(2 * pause, 100ms)) {
    if (auto outcome = attempt()) return outcome;
    waiting.check_stop();
    if (!complained && std::chrono::steady_clock::now() > patience_ends) {
      waiting.notice(complaint);
      complained = true;
    }
    std::this_thread::sleep_for(pause);
  }
}

/// Ours is a symbolic link, which is marked as ours in the very step that creates it.
bool create_peer_lock(const fs::path& path) {
  if (symlink(folder_lock_name, path.c_str()) == 0) return true;
  if (errno == EEXIST) return false;
  try {  // The file system may have no links.
    const detail::File plain(path, O_WRONLY | O_CREAT | O_EXCL);
    return true;
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::file_exists) throw;
    return false;
  }
}

}  // namespace

FolderLock::FolderLock(const fs::path& folder, Waiting waiting)
    : waiting_(std::move(waiting)),
      file_(*keep_trying(waiting_, "waiting for another job's turn at the files in " + folder.string(),
                         [&] { return detail::LockFile::acquire(folder / folder_lock_name); })) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::error_code not_a_link;
    if (entry.path().extension() == ".lck" && fs::read_symlink(entry, not_a_link) == folder_lock_name)
      fs::remove(entry);
  }
}

PeerLock::PeerLock(const FolderLock& held, const fs::path& file) : path_(file.string() + ".lck") {
  keep_trying(held.waiting_, "waiting for " + path_.string() + ": remove it if AutoPrimeNet is not running",
              [&] { return create_peer_lock(path_); });
}

PeerLock::~PeerLock() { unlink(path_.c_str()); }

}  // namespace moduli::gimps
