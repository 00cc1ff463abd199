// The file of --out: a scan adds each result to it, and a later scan finds them there.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "cli/record_format.hpp"
#include "platform/files.hpp"

namespace moduli::cli {

class ResultsFile {
 public:
  /// Creates it, or reads it and cuts off a torn last line. CSV if the name ends in .csv, else JSON lines.
  /// A file of something else, or one that another process has open like this, is refused and left as it is.
  explicit ResultsFile(const std::filesystem::path& path);

  [[nodiscard]] std::optional<TestRecord> find(std::uint64_t exponent,
                                               const std::function<bool(const TestRecord&)>& is_wanted) const;

  /// Unless the same result is there. It outlives the process at once, and a power cut after a sync.
  /// If it cannot be written, the file is left as it was.
  void add(const TestRecord& record);

  void sync();
  /// At most once a second, so that small results share a sync.
  void sync_if_due();

 private:
  struct Place {
    std::uint64_t offset;
    std::size_t size;
  };

  void load();
  void append(const std::string& text);
  void require_unchanged() const;

  detail::File file_;
  std::unique_ptr<RecordFormat> format_;
  std::string line_end_ = "\n";
  std::uint64_t size_ = 0;
  std::unordered_multimap<std::uint32_t, Place> places_;
  bool has_unsynced_ = false;
  std::chrono::steady_clock::time_point synced_ = std::chrono::steady_clock::now();
};

/// The exponents that have a whole test in a results file. Empty if it is another kind of file.
std::optional<std::vector<std::uint32_t>> answered_exponents(const std::filesystem::path& path);

}  // namespace moduli::cli
