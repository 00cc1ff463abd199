#include "gimps/work_folder.hpp"

#include <fcntl.h>

#include <algorithm>
#include <stdexcept>

namespace moduli::gimps {
namespace {

namespace fs = std::filesystem;
using detail::File;

constexpr const char* worktodo_name = "worktodo.txt";
constexpr const char* additions_name = "worktodo.add";
constexpr const char* results_name = "results.json.txt";
/// Where AutoPrimeNet copies each line that it has submitted.
constexpr const char* sent_name = "results_sent.txt";
constexpr const char* staged_name = ".moduli-next-worktodo";
constexpr const char* merge_record_name = ".moduli-merging";
constexpr const char* report_record_name = ".moduli-reporting";
/// A hard link to the results, which shows what was appended even after they were moved or deleted.
constexpr const char* witness_name = ".moduli-results";

/// Empty if there is no such file.
std::string read_text(const fs::path& path) {
  while (fs::exists(path)) {
    const File file(path, O_RDONLY);
    std::string text(file.size(), '\0');
    if (file.read_at(0, std::as_writable_bytes(std::span(text)))) return text;
  }
  return "";
}

std::string read_work_lines(const fs::path& path) {
  std::string text = read_text(path);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw std::invalid_argument(path.string() + " is in UTF-16: save it as UTF-8");
  return text;
}

void write_text(const fs::path& path, const std::string& text) {
  detail::AtomicFile file(path);
  file.write(std::as_bytes(std::span(text)));
  file.commit();
}

void remove_for_good(const fs::path& path) {
  if (fs::remove_all(path) != 0) detail::sync_folder_of(path);
}

std::size_t copies_in(const fs::path& path, const std::string& result) {
  const std::string text = read_text(path);
  return std::ranges::count(lines_of(text), std::string_view(result), &Line::text);
}

bool ends_in_mid_line(const File& file) {
  std::byte last{};
  return file.size() != 0 && file.read_at(file.size() - 1, {&last, 1}) && last != std::byte{'\n'};
}

auto edit_for(const Report& report) {
  return [work = parse_assignment(report.line), fate = report.fate](const std::string& text) {
    return work ? after_result(text, *work, fate) : text;
  };
}

auto edit_for_additions(const fs::path& path) {
  return [added = read_work_lines(path)](const std::string& text) { return joined(text, added); };
}

// Plain lines, because a comment in worktodo.txt need not be the UTF-8 that JSON wants.
std::string record_of(const Report& report, std::size_t earlier_copies) {
  std::string text = report.result + '\n' + std::to_string(earlier_copies) + '\n' + report.line + '\n' +
                     (report.fate == Fate::removed ? "removed\n" : "pm1 done\n");
  for (const std::string& name : report.spent) text += name + '\n';
  return text;
}

std::pair<Report, std::size_t> read_record(const fs::path& path) {
  const std::string text = read_text(path);
  std::vector<std::string> lines;
  for (const Line& line : lines_of(text)) lines.emplace_back(line.text);
  const auto is_job_file = [](const std::string& name) {
    return name.starts_with('M') && name.find('/') == std::string::npos;
  };
  if (lines.size() < 4 || !lines[0].starts_with('{') || !lines[0].ends_with('}') ||
      !std::all_of(lines.begin() + 4, lines.end(), is_job_file))
    throw std::invalid_argument(path.string() + " is damaged: remove it, and its job is reported anew");
  const Fate fate = lines[3] == "removed" ? Fate::removed : Fate::pm1_done;
  return {{lines[0], lines[2], fate, {lines.begin() + 4, lines.end()}},
          std::strtoul(lines[1].c_str(), nullptr, 10)};
}

}  // namespace

WorkFolder::WorkFolder(fs::path folder, Waiting waiting)
    : folder_(std::move(folder)),
      folder_lock_(folder_, std::move(waiting)),
      worktodo_lock_(folder_lock_, folder_ / worktodo_name) {}

std::optional<std::string> WorkFolder::recover() {
  std::optional<std::string> result;
  if (fs::exists(folder_ / merge_record_name)) complete_merge();
  if (fs::exists(folder_ / report_record_name)) {
    const auto [report, earlier_copies] = read_record(folder_ / report_record_name);
    complete_report(report, earlier_copies);
    result = report.result;
  }
  remove_for_good(folder_ / staged_name);
  return result;
}

bool WorkFolder::has_worktodo() const { return fs::exists(folder_ / worktodo_name); }

std::string WorkFolder::worktodo() const { return read_work_lines(folder_ / worktodo_name); }

void WorkFolder::merge_additions() {
  const fs::path additions = folder_ / additions_name;
  if (!fs::exists(additions)) return;
  const PeerLock lock(folder_lock_, additions);
  if (!fs::exists(additions)) return;
  stage(edit_for_additions(additions));
  fs::rename(additions, folder_ / merge_record_name);
  detail::sync_folder_of(additions);
  complete_merge();
}

void WorkFolder::complete_merge() const {
  if (fs::exists(folder_ / staged_name)) replace_worktodo(edit_for_additions(folder_ / merge_record_name));
  remove_for_good(folder_ / merge_record_name);
}

void WorkFolder::report(const Report& report) {
  // The same job, done twice within a second, gives the same line.
  const std::size_t earlier_copies = copies_in(folder_ / results_name, report.result);
  stage(edit_for(report));
  write_text(folder_ / report_record_name, record_of(report, earlier_copies));
  complete_report(report, earlier_copies);
}

void WorkFolder::complete_report(const Report& report, std::size_t earlier_copies) const {
  if (fs::exists(folder_ / staged_name)) {
    append_once(report.result, earlier_copies);
    replace_worktodo(edit_for(report));
  }
  fs::remove(folder_ / witness_name);
  for (const std::string& name : report.spent) remove_for_good(folder_ / name);
  remove_for_good(folder_ / report_record_name);
}

void WorkFolder::append_once(const std::string& result, std::size_t earlier_copies) const {
  const PeerLock lock(folder_lock_, folder_ / results_name);
  for (const char* name : {witness_name, results_name, sent_name}) {
    if (copies_in(folder_ / name, result) > earlier_copies) return File(folder_ / name, O_RDONLY).sync();
  }
  const File results(folder_ / results_name, O_RDWR | O_CREAT | O_APPEND);
  fs::remove(folder_ / witness_name);
  std::error_code no_hard_links;
  fs::create_hard_link(results.path(), folder_ / witness_name, no_hard_links);
  const std::string text = (ends_in_mid_line(results) ? "\n" : "") + result + '\n';
  results.append(std::as_bytes(std::span(text)));
}

/// Until the file holds still: a person's editor takes no lock.
void WorkFolder::stage(const Edit& edit) const {
  const fs::path staged = folder_ / staged_name;
  for (;;) {
    const std::string next = edit(worktodo());
    if (fs::exists(staged) && read_text(staged) == next) return;
    write_text(staged, next);
  }
}

void WorkFolder::replace_worktodo(const Edit& edit) const {
  const fs::path path = folder_ / worktodo_name;
  stage(edit);
  std::error_code no_permissions;
  if (has_worktodo()) fs::permissions(folder_ / staged_name, fs::status(path).permissions(), no_permissions);
  fs::rename(folder_ / staged_name, path);
  detail::sync_folder_of(path);
}

}  // namespace moduli::gimps
