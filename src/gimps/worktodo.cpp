#include "gimps/worktodo.hpp"

#include <algorithm>
#include <stdexcept>

namespace moduli::gimps {
namespace {

std::string_view without_byte_order_mark(std::string_view file) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return file.substr(file.starts_with(mark) ? mark.size() : 0);
}

std::optional<Assignment> work_of(const Line& line) {
  try {
    return parse_assignment(line.text);
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<Line> lines_of(std::string_view file) {
  std::vector<Line> lines;
  for (std::string_view rest = without_byte_order_mark(file); !rest.empty();) {
    const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
    const std::string_view ending = rest.substr(end, rest.substr(end).starts_with("\r\n") ? 2 : 1);
    lines.push_back({lines.size() + 1, rest.substr(0, end), ending});
    rest.remove_prefix(end + ending.size());
  }
  return lines;
}

std::optional<Line> find_line(std::string_view file, const Assignment& work) {
  std::optional<Line> similar;
  for (const Line& line : lines_of(file)) {
    const std::optional<Assignment> other = work_of(line);
    if (other == work) return line;
    if (!similar && other && same_work(*other, work) && (work.aid.empty() || other->aid == work.aid))
      similar = line;
  }
  return similar;
}

std::string after_result(std::string_view file, const Assignment& work, Fate fate) {
  std::string changed(file);
  const std::optional<Line> line = find_line(file, work);
  if (!line) return changed;
  const std::size_t start = line->text.data() - file.data();
  if (fate == Fate::pm1_done) return changed.replace(start, line->text.size(), with_pm1_done(line->text));
  return changed.erase(start, line->text.size() + line->ending.size());
}

std::string joined(std::string_view file, std::string_view added) {
  const std::vector<Line> present = lines_of(file);
  const std::string_view ending = file.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
  std::string text(file);
  if (!present.empty() && present.back().ending.empty()) text += ending;
  for (const Line& line : lines_of(added)) text.append(line.text).append(ending);
  return text;
}

}  // namespace moduli::gimps
