// Results as CSV, which a spreadsheet may have saved again in its own way.
#include <gmpxx.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <map>
#include <sstream>

#include "cli/record_format.hpp"

namespace moduli::cli {
namespace {

using Texts = std::vector<std::string>;

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

Texts split_row(std::string_view line, char separator) {
  Texts cells(1);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (quoted && line.substr(i).starts_with(R"("")")) {
      cells.back() += line[i++];
    } else if (line[i] == '"') {
      quoted = !quoted;
    } else if (line[i] == separator && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[i];
    }
  }
  std::ranges::transform(cells, cells.begin(), trimmed);
  return cells;
}

std::string escaped(const std::string& cell) {
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) return cell;
  std::string text = "\"";
  // A result must stay on one line.
  for (const char c : cell) text.append(c == '"' ? 2 : 1, c == '\r' || c == '\n' ? ' ' : c);
  return text + '"';
}

std::string joined(const Texts& texts, char separator) {
  std::string line;
  for (const std::string& text : texts) line += text + separator;
  if (!line.empty()) line.pop_back();
  return line;
}

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

bool is_decimal(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string cell_of(const std::string& text) { return text; }
std::string cell_of(std::uint64_t number) { return std::to_string(number); }
std::string cell_of(double seconds) { return std::to_string(seconds); }
std::string cell_of(const Texts& list) { return joined(list, ' '); }
template <class T>
std::string cell_of(const std::optional<T>& value) {
  return value ? cell_of(*value) : "";
}

// Each is false for a cell that it cannot read.
bool take(const std::string& cell, std::string& text) {
  text = cell;
  return true;
}

bool take(std::string_view cell, std::uint64_t& number) {
  if (cell.ends_with(".0")) cell.remove_suffix(2);  // As pandas writes a column that has gaps.
  return is_decimal(cell) && std::from_chars(cell.begin(), cell.end(), number).ec == std::errc();
}

bool take(std::string cell, double& seconds) {
  std::ranges::replace(cell, ',', '.');
  seconds = std::strtod(cell.c_str(), nullptr);
  return !cell.empty();
}

bool take(const std::string& cell, Texts& list) {
  std::istringstream words(cell);
  for (std::string word; words >> word;) list.push_back(word);
  return true;
}

template <class T>
bool take(const std::string& cell, std::optional<T>& value) {
  return cell.empty() || take(cell, value.emplace());
}

// A spreadsheet takes hexadecimal without letters for a number: it drops the zeros in front, and past 15
// digits it rounds.
std::string restored_residue(const std::string& cell, std::size_t digits) {
  if (is_decimal(cell) && cell.size() <= 15) return std::string(digits - cell.size(), '0') + cell;
  const bool is_whole =
      cell.size() == digits && cell.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_whole ? cell : "";
}

bool divides(const std::string& factor, std::uint64_t exponent) {
  if (!is_decimal(factor)) return false;
  const mpz_class modulus(factor, 10);
  mpz_class power = 2;
  if (modulus > 1) mpz_powm_ui(power.get_mpz_t(), power.get_mpz_t(), exponent, modulus.get_mpz_t());
  return power == 1;
}

// The answer outlives them, and a rounded residue or factor must not be printed as if it were true.
void drop_rounded_numbers(TestRecord& record) {
  record.res64 = restored_residue(record.res64, 16);
  record.res2048 = restored_residue(record.res2048, 512);
  std::erase_if(record.factors, [&](const std::string& factor) { return !divides(factor, record.exponent); });
}

Texts field_names() {
  Texts names;
  const TestRecord any;
  for_each_field(any, [&](const char* name, const auto& /*member*/) { names.emplace_back(name); });
  return names;
}

class Csv : public RecordFormat {
 public:
  Csv() { follow(field_names()); }

  [[nodiscard]] std::string heading() const override { return joined(field_names(), ','); }

  bool recognise(std::string_view line) override {
    for (const char separator : {',', ';', '\t'}) {
      Texts names = split_row(lower_case(std::string(line)), separator);
      for (std::string& name : names) std::ranges::replace(name, ' ', '_');
      Texts missing = field_names();
      std::erase_if(missing, [&](const std::string& name) { return std::ranges::count(names, name) > 0; });
      if (missing.size() < missing_.size()) missing_ = missing;
      if (!missing.empty()) continue;
      separator_ = separator;
      follow(names);
      return true;
    }
    return false;
  }

  [[nodiscard]] std::string expectation() const override {
    return "it has no heading with " + joined(missing_, ',');
  }

  [[nodiscard]] std::string spell(const TestRecord& record) const override {
    Texts cells(width_);
    for_each_field(record, [&](const char* name, const auto& member) {
      cells[column_of_.at(name)] = escaped(cell_of(member));
    });
    return joined(cells, separator_);
  }

  [[nodiscard]] std::optional<TestRecord> parse(std::string_view line) const override {
    Texts cells = split_row(line, separator_);
    cells.resize(width_);
    TestRecord record;
    bool readable = true;
    for_each_field(record, [&](const char* name, auto& member) {
      readable = take(cells[column_of_.at(name)], member) && readable;
    });
    record.method = lower_case(record.method);
    record.status = lower_case(record.status);
    if (!readable || !is_well_formed(record)) return std::nullopt;
    drop_rounded_numbers(record);
    return record;
  }

  [[nodiscard]] bool is_torn(std::string_view line) const override {
    if (!missing_.empty()) return heading().starts_with(line) && line != heading();
    const Texts cells = split_row(line, separator_);
    const std::size_t exponent = column_of_.at("exponent");
    const bool is_a_note = exponent < cells.size() && !is_decimal(cells[exponent]);
    return !is_a_note && !parse(line);
  }

 private:
  void follow(const Texts& names) {
    width_ = names.size();
    for (std::size_t column = width_; column-- > 0;) column_of_[names[column]] = column;
  }

  char separator_ = ',';
  std::size_t width_ = 0;
  std::map<std::string, std::size_t> column_of_;
  Texts missing_ = field_names();  // From the line that was most like a heading.
};

}  // namespace

std::unique_ptr<RecordFormat> csv_format() { return std::make_unique<Csv>(); }

}  // namespace moduli::cli
