#include "cli/verify_report.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "cli/output.hpp"
#include "cli/progress.hpp"

namespace moduli::cli {
namespace {

/// The text as one word of a shell's command.
std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("/._-+").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (std::all_of(text.begin(), text.end(), is_plain)) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

/// It names the program as this run did, since that may not be on the PATH.
std::string replay_command(const VerifyRow& row, const verify::Failure& failure) {
  std::string settings;
  for (const std::string name : {"CXX", "MODULI_ISA"}) {
    if (const char* value = std::getenv(name.c_str())) settings += name + "=" + shell_word(value) + " ";
  }
  return settings + shell_word(program_invocation_name) + " verify " + name_of(row.overload.function) +
         " --type " + type_of(row.overload) + " --of=" + shell_word(row.of) + " --device " +
         to_string(row.device) + " --bits " + failure.operand_bits;
}

std::string sentence(const VerifyRow& row, const verify::Failure& failure) {
  return name_of(row.overload.function) + "(" + failure.operands + ") gave " + failure.result +
         (failure.core_result.empty() ? "" : " in arrays and " + failure.core_result + " in the core") +
         "; expected " + failure.expected;
}

std::string table_line(const std::array<std::string, 8>& cells) {
  constexpr std::array widths = {13, 7, 11, 12, 12, 11, 10};
  std::ostringstream line;
  for (std::size_t i = 0; i < widths.size(); ++i) {
    line << (i < 2 ? std::left : std::right) << std::setw(widths[i]) << cells[i];
  }
  return line.str() + "  " + cells.back();
}

}  // namespace

void print_verify_heading(const std::string& of, Device device) {
  write_output(of + " on " + to_string(device) + '\n' +
               table_line({"function", "type", "cases", "skipped", "failed", "worst ULP", "time", "status"}) +
               '\n');
}

void print_verify_row(const VerifyRow& row, bool json) {
  const verify::Report& report = row.report;
  const std::string status = report.failed == 0 ? "pass" : "fail";
  std::ostringstream worst;
  worst << std::setprecision(4) << report.worst_error;
  std::string text =
      table_line({name_of(row.overload.function), type_of(row.overload), std::to_string(row.cases.total()),
                  std::to_string(report.skipped), std::to_string(report.failed), worst.str(),
                  format_seconds(row.seconds), status});
  std::vector<std::string> failures;
  std::vector<std::string> replays;
  for (const verify::Failure& failure : report.first_failures) {
    failures.push_back(sentence(row, failure));
    replays.push_back(replay_command(row, failure));
    text += "\n  " + failures.back() + "\n    " + replays.back();
  }
  print_result(json,
               {{"function", name_of(row.overload.function)},
                {"type", type_of(row.overload)},
                {"of", row.of},
                {"device", to_string(row.device)},
                {"status", status},
                {"cases", row.cases.total()},
                {"skipped", report.skipped},
                {"failed", report.failed},
                {"worst_ulp", report.worst_error},
                {"allowed_ulp", tolerance_of(row.overload.function)},
                {"failures", failures},
                {"replay", replays},
                {"seconds", row.seconds}},
               text);
}

}  // namespace moduli::cli
