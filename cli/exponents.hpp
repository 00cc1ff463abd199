// The exponents that a scan is asked for: numbers, ranges and files, less a skip list.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace moduli::cli {

class Exponents {
 public:
  /// From P, --file and --skip. All are read now: a slip in the last must not show up after days of work.
  explicit Exponents(const Arguments& arguments);

  /// Empty after the last. A range's primes are found one by one, as they are asked for.
  std::optional<std::uint32_t> next();

  /// Whether exactly one number was named, and no range.
  [[nodiscard]] bool is_single() const { return runs_.size() == 1 && !runs_.front().primes_only; }

 private:
  struct Run {
    std::uint32_t first, last;
    bool primes_only;
  };

  void add_argument(const std::string& text);
  void add_range(const std::string& from, const std::string& to);
  void add_file(const std::string& path);

  std::vector<Run> runs_;  // Each is used up from its front.
  std::size_t current_ = 0;
  std::vector<std::uint32_t> skipped_;  // Sorted.
};

}  // namespace moduli::cli
