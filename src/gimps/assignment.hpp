// What one line of worktodo.txt asks for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace moduli::gimps {

struct Assignment {
  enum class Kind { ll, prp, trial_factor, pm1, cert };

  Kind kind = Kind::ll;
  /// In upper case. Empty if the line has none.
  std::string aid;
  std::uint32_t exponent = 0;
  /// No factor is below 2 to this power. Trial factoring starts here.
  double factored_bits = 0;
  int target_bits = 0;
  /// The primality tests that a factor would save. Above 0 in a test, it asks for P-1 first.
  double tests_saved = 0;
  /// 0 where the program is to choose.
  std::uint64_t b1 = 0;
  std::uint64_t b2 = 0;
  /// A Pminus1 line: its bounds are to be covered even after a factor has turned up.
  bool whole_bounds = false;
  std::uint64_t squarings = 0;
  std::vector<std::string> known_factors;

  friend bool operator==(const Assignment&, const Assignment&) = default;
};

/// Empty for a blank line, a comment or a heading. A line that is malformed, or asks for what moduli cannot
/// do, is a std::invalid_argument that gives the cause.
std::optional<Assignment> parse_assignment(std::string_view line);

/// A test's line with only the field changed that asks for P-1 first.
std::string with_pm1_done(std::string_view line);

/// Whether one result answers both. Hints, such as how far the number was factored, may differ.
bool same_work(const Assignment& a, const Assignment& b);

}  // namespace moduli::gimps
