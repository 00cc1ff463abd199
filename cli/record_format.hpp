// How a results file spells a test on one line: as JSON, or as a row of CSV.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cli/test_record.hpp"

namespace moduli::cli {

/// Lines go in and out without their ends.
class RecordFormat {
 public:
  virtual ~RecordFormat() = default;

  /// The first line of a new file. Empty if there is none.
  [[nodiscard]] virtual std::string heading() const = 0;
  /// Whether this line shows the file to be one of results. The other calls then follow its layout.
  virtual bool recognise(std::string_view line) = 0;
  /// Why a file with no such line is refused.
  [[nodiscard]] virtual std::string expectation() const = 0;

  [[nodiscard]] virtual std::string spell(const TestRecord& record) const = 0;
  /// Empty unless the line is a whole result.
  [[nodiscard]] virtual std::optional<TestRecord> parse(std::string_view line) const = 0;
  /// Whether this last line, which has no end, is what an interrupted write leaves.
  [[nodiscard]] virtual bool is_torn(std::string_view line) const = 0;
};

std::unique_ptr<RecordFormat> json_lines_format();
std::unique_ptr<RecordFormat> csv_format();

}  // namespace moduli::cli
