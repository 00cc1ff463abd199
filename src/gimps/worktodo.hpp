// The text of worktodo.txt: its lines, and changes that leave every other byte as it was.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gimps/assignment.hpp"

namespace moduli::gimps {

/// Views into the file's text.
struct Line {
  std::size_t number;  ///< From 1.
  std::string_view text;
  std::string_view ending;
};

std::vector<Line> lines_of(std::string_view file);

/// The line that asks for this work now. Since the work began it may have moved, been spelled anew or been
/// given an assignment id.
std::optional<Line> find_line(std::string_view file, const Assignment& work);

/// What a result does to its line.
enum class Fate { removed, pm1_done };

/// Unchanged if no line asks for the work.
std::string after_result(std::string_view file, const Assignment& work, Fate fate);

/// With the lines of `added` at the end.
std::string joined(std::string_view file, std::string_view added);

}  // namespace moduli::gimps
