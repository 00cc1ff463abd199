#include "platform/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>
#include <tuple>
#include <utility>

namespace moduli::detail {

namespace fs = std::filesystem;

File::File(fs::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail("open", errno);
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

void File::fail(const char* action, int error) const {
  throw std::system_error(error, std::generic_category(),
                          "cannot " + std::string(action) + " " + path_.string());
}

std::uint64_t File::size() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) fail("measure", errno);
  if (S_ISDIR(status.st_mode)) fail("read", EISDIR);
  return status.st_size;
}

bool File::read_at(std::uint64_t offset, std::span<std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (count == 0) return false;
    if (count < 0 && errno != EINTR) fail("read", errno);
    if (count > 0) done += count;
  }
  return true;
}

void File::write_at(std::uint64_t offset, std::span<const std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno != EINTR) fail("write", errno);
    if (count > 0) done += count;
  }
}

void File::append(std::span<const std::byte> bytes) const {
  const std::uint64_t before = size();
  try {
    write_at(before, bytes);
    sync();
  } catch (const std::system_error&) {
    std::ignore =
        ftruncate(descriptor_, static_cast<off_t>(before));  // The first error is the one to report.
    throw;
  }
  if (before == 0) sync_folder_of(path_);
}

void File::truncate(std::uint64_t size) const {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail("shorten", errno);
}

void File::reserve(std::uint64_t size) const {
  if (const int error = posix_fallocate(descriptor_, 0, static_cast<off_t>(size)))
    fail("make room for", error);
}

void File::sync() const {
  // EINVAL: this kind of file has nothing to flush.
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail("write", errno);
}

bool File::try_lock() const {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) fail("lock", errno);
  return false;
}

void sync_folder_of(const fs::path& path) { File(fs::absolute(path).parent_path(), O_RDONLY).sync(); }

AtomicFile::AtomicFile(const fs::path& path)
    : path_(path), part_(path.string() + ".part", O_RDWR | O_CREAT | O_TRUNC | O_NOFOLLOW) {}

AtomicFile::~AtomicFile() {
  if (!committed_) unlink(part_.path().c_str());
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  part_.write_at(size_, bytes);
  size_ += bytes.size();
}

void AtomicFile::commit() {
  part_.sync();
  fs::rename(part_.path(), path_);
  committed_ = true;
  sync_folder_of(path_);
}

std::optional<LockFile> LockFile::acquire(const fs::path& path) {
  for (;;) {
    File file(path, O_RDWR | O_CREAT | O_NOFOLLOW);
    if (!file.try_lock()) return std::nullopt;
    // Its last holder may have removed it since it was opened.
    struct stat held {};
    struct stat named {};
    if (fstat(file.descriptor(), &held) == 0 && stat(path.c_str(), &named) == 0 &&
        held.st_ino == named.st_ino)
      return LockFile(std::move(file));
  }
}

LockFile::~LockFile() {
  if (file_.descriptor() >= 0) unlink(file_.path().c_str());
}

}  // namespace moduli::detail
