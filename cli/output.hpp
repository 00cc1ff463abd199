// Results to standard output, and trouble to standard error.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "platform/quote.hpp"

namespace moduli::cli {

/// One JSON object, in order. A residue or a factor goes in as a decimal string: it may not fit a double.
using Fields = std::vector<std::pair<std::string, std::variant<std::string, bool, std::int64_t, std::uint64_t,
                                                               double, std::vector<std::string>>>>;

/// On one line.
std::string to_json(const Fields& fields);

/// Writes at once, with no buffer. A failed write is an error.
void write_output(std::string_view text);

/// One line: the fields under --json, else the text.
void print_result(bool json, const Fields& fields, const std::string& text);

/// "moduli: message" on standard error.
void warn(const std::string& message);

using detail::quote;

/// A result that was checked and found wrong.
class CheckFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A signal asked for a stop, and the work so far is saved. No std::exception, so that nothing takes it for
/// an error.
struct Stopped {
  int signal;
};

/// Runs the program's body, and reports what it throws. 0 for done, 1 for a failed check, else 2.
/// After Stopped, the program dies of its signal, as a shell expects.
int exit_status_of(const std::function<void()>& body);

}  // namespace moduli::cli
