#include "cli/results_file.hpp"

#include <fcntl.h>
#include <strings.h>
#include <sys/stat.h>

#include <fstream>
#include <stdexcept>
#include <system_error>
#include <tuple>

namespace moduli::cli {
namespace {

namespace fs = std::filesystem;

// These two bound what is read of a large file of something else.
constexpr std::size_t longest_line = std::size_t{1} << 20;
constexpr std::size_t most_other_lines = 10;

struct Line {
  std::string text;
  std::string end;  // Empty for a last line that has none.
  std::uint64_t offset = 0;
  std::size_t number = 0;
};

class Lines {
 public:
  explicit Lines(const fs::path& path) {
    if (file_.open(path, std::ios::in | std::ios::binary) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot read " + path.string());
    }
  }

  /// False at the end of the file. A line that is too long comes in pieces.
  bool next(Line& line) {
    line = {"", "", offset_, line.number + 1};
    while (file_.sgetc() != EOF && line.end.empty()) {
      const auto c = static_cast<char>(file_.sbumpc());
      (c == '\n' || c == '\r' || line.text.size() == longest_line ? line.end : line.text) += c;
    }
    if (line.end == "\r" && file_.sgetc() == '\n') line.end += static_cast<char>(file_.sbumpc());
    offset_ += line.text.size() + line.end.size();
    if (constexpr std::string_view mark = "\uFEFF"; line.offset == 0 && line.text.starts_with(mark)) {
      line.text.erase(0, mark.size());
      line.offset = mark.size();
    }
    return !line.text.empty() || !line.end.empty();
  }

 private:
  std::filebuf file_;
  std::uint64_t offset_ = 0;
};

struct Contents {
  bool recognised = false;
  std::vector<Line> others;  // The first few that are no result, heading or blank.
  std::string line_end = "\n";
  std::optional<Line> torn;
  bool lacks_last_end = false;
};

bool is_blank(const std::string& text) { return text.find_first_not_of(" \t,;\"") == std::string::npos; }

// After a power cut, what was not yet on the disk may read as zeros.
bool is_torn(const Line& line, const RecordFormat& format, bool recognised) {
  const std::string_view text(line.text.data(), line.text.find_last_not_of('\0') + 1);
  return line.end.empty() &&
         ((recognised && text.size() < line.text.size()) || (!text.empty() && format.is_torn(text)));
}

Contents read_records(const fs::path& path, RecordFormat& format,
                      const std::function<void(const TestRecord&, const Line&)>& take) {
  Contents contents;
  Lines lines(path);
  for (Line line; lines.next(line);) {
    if (is_torn(line, format, contents.recognised)) {
      contents.torn = line;
      break;
    }
    contents.lacks_last_end = line.end.empty();
    if (is_blank(line.text)) continue;
    const bool is_first = !contents.recognised && format.recognise(line.text);
    if (is_first) contents.recognised = true;
    if (is_first && line.end.starts_with('\r')) contents.line_end = line.end;
    if (const auto record = contents.recognised ? format.parse(line.text) : std::nullopt) {
      take(*record, line);
    } else if (!is_first && contents.others.size() < most_other_lines) {
      contents.others.push_back(line);
    } else if (!contents.recognised) {
      break;
    }
  }
  return contents;
}

std::string place_of(const Line& line, const fs::path& path) {
  return path.string() + ", line " + std::to_string(line.number);
}

void name_other_lines(const Contents& contents, const fs::path& path) {
  for (const Line& line : contents.others) {
    warn(place_of(line, path) + ": ignored " + quote(line.text) + ", which is no result");
  }
}

std::unique_ptr<RecordFormat> format_for(const fs::path& path) {
  return strcasecmp(path.extension().c_str(), ".csv") == 0 ? csv_format() : json_lines_format();
}

detail::File open_alone(const fs::path& path) {
  if (path.empty() || path == "-" || (fs::exists(path) && !fs::is_regular_file(path))) {
    throw std::invalid_argument("--out is " + quote(path.string()) +
                                ", which cannot be read back: name a plain file, or use --json for a pipe");
  }
  detail::File file(path, O_RDWR | O_CREAT);
  if (!file.try_lock()) {
    throw std::invalid_argument("another scan is writing " + path.string() +
                                ": wait for it, or use another --out");
  }
  return file;
}

auto identity(const TestRecord& record) {
  return std::tie(record.method, record.status, record.iterations, record.known_factors, record.proof_power);
}

}  // namespace

ResultsFile::ResultsFile(const fs::path& path) : file_(open_alone(path)), format_(format_for(path)) {
  load();
  if (size_ == 0 || has_unsynced_) detail::sync_folder_of(path);
}

void ResultsFile::load() {
  const Contents contents =
      read_records(file_.path(), *format_, [&](const TestRecord& record, const Line& line) {
        places_.emplace(record.exponent, Place{line.offset, line.text.size()});
      });
  if (!contents.others.empty() && !contents.recognised) {
    throw std::invalid_argument(file_.path().string() + " is not a file of results, as " +
                                format_->expectation() + ": use another --out");
  }
  name_other_lines(contents, file_.path());
  if (contents.torn) {
    warn(place_of(*contents.torn, file_.path()) + ": removed " + quote(contents.torn->text) +
         ", which was cut short");
    file_.truncate(contents.torn->offset);
  }
  size_ = file_.size();
  line_end_ = contents.line_end;
  if (contents.lacks_last_end) append(line_end_);
  if (!contents.recognised && !format_->heading().empty()) append(format_->heading() + line_end_);
}

std::optional<TestRecord> ResultsFile::find(std::uint64_t exponent,
                                            const std::function<bool(const TestRecord&)>& is_wanted) const {
  for (auto [entry, end] = places_.equal_range(exponent); entry != end; ++entry) {
    std::string line(entry->second.size, '\0');
    std::optional<TestRecord> record;
    if (file_.read_at(entry->second.offset, std::as_writable_bytes(std::span(line))))
      record = format_->parse(line);
    if (record && record->exponent == exponent && is_wanted(*record)) return record;
  }
  return std::nullopt;
}

void ResultsFile::add(const TestRecord& record) {
  require_unchanged();
  if (find(record.exponent, [&](const TestRecord& old) { return identity(old) == identity(record); })) return;
  const std::string line = format_->spell(record);
  const Place place{size_, line.size()};
  append(line + line_end_);
  places_.emplace(record.exponent, place);
}

void ResultsFile::append(const std::string& text) {
  try {
    file_.write_at(size_, std::as_bytes(std::span(text)));
  } catch (const std::system_error&) {
    file_.truncate(size_);
    throw;
  }
  size_ += text.size();
  has_unsynced_ = true;
}

// An editor takes no lock, and may leave this process holding a file that has lost its name.
void ResultsFile::require_unchanged() const {
  struct stat held {};
  struct stat named {};
  if (fstat(file_.descriptor(), &held) != 0 || stat(file_.path().c_str(), &named) != 0 ||
      held.st_ino != named.st_ino || static_cast<std::uint64_t>(held.st_size) != size_) {
    throw std::runtime_error("another program has changed " + file_.path().string() +
                             ": run the same command to go on");
  }
}

void ResultsFile::sync() {
  if (!has_unsynced_) return;
  file_.sync();
  has_unsynced_ = false;
  synced_ = std::chrono::steady_clock::now();
}

void ResultsFile::sync_if_due() {
  if (std::chrono::steady_clock::now() - synced_ >= std::chrono::seconds(1)) sync();
}

std::optional<std::vector<std::uint32_t>> answered_exponents(const fs::path& path) {
  std::error_code error;
  if (path == "-" || !fs::is_regular_file(path, error)) return std::nullopt;
  std::vector<std::uint32_t> exponents;
  const Contents contents = read_records(path, *format_for(path), [&](const TestRecord& record, const Line&) {
    if (!record.is(mersenne::Status::partial)) exponents.push_back(record.exponent);
  });
  if (!contents.recognised) return std::nullopt;
  name_other_lines(contents, path);
  return exponents;
}

}  // namespace moduli::cli
