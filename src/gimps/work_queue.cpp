#include "gimps/work_queue.hpp"

#include <algorithm>
#include <stdexcept>

#include "gimps/result_line.hpp"
#include "platform/quote.hpp"

namespace moduli::gimps {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view claim_prefix = ".moduli-claim-";

}  // namespace

WorkQueue::WorkQueue(fs::path folder, const WorkOptions& options)
    : folder_(std::move(folder)), options_(options) {
  if (!fs::is_directory(folder_)) {
    throw std::invalid_argument(folder_.string() + " is not a folder: name the one that holds worktodo.txt");
  }
  take_turn([&](WorkFolder& files) {
    files.merge_additions();
    if (!files.has_worktodo()) {
      throw std::invalid_argument("there is no " + (folder_ / "worktodo.txt").string() +
                                  ": write one, with lines such as PRP=1,2,86243,-1");
    }
  });
}

void WorkQueue::take_turn(const std::function<void(WorkFolder&)>& action) {
  const std::lock_guard lock(mutex_);
  WorkFolder files(folder_, {options_.check_stop, options_.notice});
  if (const std::optional<std::string> result = files.recover()) options_.reported(*result);
  action(files);
}

std::optional<Claim> WorkQueue::claim() {
  std::optional<Claim> claim;
  take_turn([&](WorkFolder& files) {
    files.merge_additions();
    const std::string text = files.worktodo();
    for (const auto& [line, work] : feasible_lines(text)) {
      if (std::optional<detail::LockFile> lock = lock_exponent(work.exponent)) {
        claim.emplace(Claim{work, std::string(line.text), std::move(*lock)});
        return;
      }
    }
  });
  return claim;
}

void WorkQueue::report(const Claim& claim, const Finding& finding) {
  try {
    write_result(claim, finding);
  } catch (const std::system_error&) {
    // A full disk may have kept no checkpoint either.
    options_.notice("this result may not be on the disk: " + signed_result(finding.result, claim.work.aid));
    throw;
  }
}

void WorkQueue::write_result(const Claim& claim, const Finding& finding) {
  Report report{.result = "", .line = "", .fate = finding.fate, .spent = {finding.checkpoints}};
  take_turn([&](WorkFolder& files) {
    const std::string text = files.worktodo();
    if (const std::optional<Line> line = find_line(text, claim.work)) report.line = line->text;
    report.result = signed_result(finding.result, parse_assignment(report.line).value_or(claim.work).aid);
    // AutoPrimeNet would take a start value that was left behind for that of a later assignment.
    const auto is_same_cert = [&](const auto& entry) {
      return entry.second.kind == Assignment::Kind::cert && entry.second.exponent == claim.work.exponent;
    };
    if (claim.work.kind == Assignment::Kind::cert &&
        std::ranges::count_if(feasible_lines(text), is_same_cert) == (report.line.empty() ? 0 : 1))
      report.spent.push_back(cert_file_name(claim.work.exponent));
    files.report(report);
  });
  options_.reported(report.result);
}

void WorkQueue::give_up(const Claim& claim, const std::string& cause) {
  const std::lock_guard lock(mutex_);
  given_up_[claim.line] = cause;
}

void WorkQueue::close() {
  take_turn([&](WorkFolder& files) {
    const std::string text = files.worktodo();
    for (const auto& [line, work] : feasible_lines(text)) {
      if (!lock_exponent(work.exponent)) say_kept(line, "another run is at work on its exponent");
    }
    // Taking a lock that a killed run has left, and letting it go, removes it.
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
      if (entry.path().filename().string().starts_with(claim_prefix)) detail::LockFile::acquire(entry);
    }
  });
}

std::vector<std::pair<Line, Assignment>> WorkQueue::feasible_lines(const std::string& text) {
  std::vector<std::pair<Line, Assignment>> feasible;
  std::map<std::string_view, std::size_t> refused;
  for (const Line& line : lines_of(text)) {
    try {
      if (std::optional<Assignment> work = feasible_work(line)) feasible.emplace_back(line, std::move(*work));
    } catch (const std::invalid_argument& error) {
      std::size_t& explained = explained_[std::string(line.text)];
      if (++refused[line.text] <= explained) continue;
      ++explained;
      say_kept(line, error.what());
    }
  }
  return feasible;
}

std::optional<Assignment> WorkQueue::feasible_work(const Line& line) const {
  if (const auto found = given_up_.find(line.text); found != given_up_.end())
    throw std::invalid_argument(found->second);
  std::optional<Assignment> work = parse_assignment(line.text);
  if (work && work->kind == Assignment::Kind::cert && !fs::exists(folder_ / cert_file_name(work->exponent)))
    throw std::invalid_argument("the file " + cert_file_name(work->exponent) +
                                " with its start value is missing");
  return work;
}

void WorkQueue::say_kept(const Line& line, const std::string& cause) const {
  options_.notice("line " + std::to_string(line.number) + " of worktodo.txt, " + detail::quote(line.text) +
                  ", is kept: " + cause);
}

std::optional<detail::LockFile> WorkQueue::lock_exponent(std::uint32_t exponent) const {
  return detail::LockFile::acquire(folder_ / (std::string(claim_prefix) + std::to_string(exponent)));
}

}  // namespace moduli::gimps
