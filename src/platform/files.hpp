// Files that survive a crash. Trouble is a std::system_error that names the path.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>

namespace moduli::detail {

class File {
 public:
  /// With the flags of open(2).
  File(std::filesystem::path path, int flags);
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::uint64_t size() const;

  /// False if the file ends too soon.
  [[nodiscard]] bool read_at(std::uint64_t offset, std::span<std::byte> bytes) const;
  void write_at(std::uint64_t offset, std::span<const std::byte> bytes) const;
  /// At the end, and on the disk when it returns. If it fails, the file is left as it was.
  void append(std::span<const std::byte> bytes) const;
  void truncate(std::uint64_t size) const;
  /// Takes the disk space for that size now.
  void reserve(std::uint64_t size) const;
  /// Returns when what was written is on the disk.
  void sync() const;
  /// An exclusive lock until the file is closed or the process ends. False if another holds it.
  [[nodiscard]] bool try_lock() const;

 private:
  [[noreturn]] void fail(const char* action, int error) const;

  std::filesystem::path path_;
  int descriptor_;
};

/// Returns when the folder's list of names is on the disk.
void sync_folder_of(const std::filesystem::path& path);

/// A file that gets its name only when it is whole and on the disk. Until then it is `<path>.part`.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::span<const std::byte> bytes);
  [[nodiscard]] const File& part() const { return part_; }
  void commit();

 private:
  std::filesystem::path path_;
  File part_;
  std::uint64_t size_ = 0;
  bool committed_ = false;
};

/// Held by one process at a time. The file is removed with it, and one left by a dead process is taken over.
class LockFile {
 public:
  /// Empty if another holds it.
  static std::optional<LockFile> acquire(const std::filesystem::path& path);
  LockFile(LockFile&&) noexcept = default;
  ~LockFile();

 private:
  explicit LockFile(File file) : file_(std::move(file)) {}
  File file_;
};

}  // namespace moduli::detail
