#include "jobs/checkpoint_files.hpp"

#include <fcntl.h>

#include <algorithm>
#include <system_error>
#include <utility>

namespace moduli {

namespace fs = std::filesystem;

mersenne::Checkpoints::Checkpoints(fs::path folder, double every_seconds)
    : folder_(std::move(folder)), every_seconds_(every_seconds) {
  if (!(every_seconds >= 0)) throw std::invalid_argument("the time between checkpoints must be 0 or more");
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error)
    throw std::invalid_argument("cannot make the folder '" + folder_.string() + "': " + error.message());
}

mersenne::Checkpoints::~Checkpoints() = default;

bool mersenne::Checkpoints::has_files() const {
  return std::any_of(jobs_.begin(), jobs_.end(), [](const auto& job) { return job->locked(); });
}

void mersenne::Checkpoints::discard() {
  for (const auto& job : jobs_) job->discard();
  jobs_.clear();
}

namespace detail {

CheckpointFiles& CheckpointFiles::open(mersenne::Checkpoints& checkpoints, const std::string& job) {
  auto& jobs = checkpoints.jobs_;
  const auto found =
      std::find_if(jobs.begin(), jobs.end(), [&](const auto& files) { return files->job_ == job; });
  CheckpointFiles& files =
      found != jobs.end() ? **found
                          : *jobs.emplace_back(std::make_unique<CheckpointFiles>(checkpoints.folder(), job));
  try {
    files.lock();
  } catch (const std::system_error&) {
    return files;  // Each save tries again, and reports the cause.
  }
  return files;
}

void CheckpointFiles::lock() {
  if (lock_) return;
  std::optional<LockFile> acquired = LockFile::acquire(stem_ + ".lock");
  if (!acquired) {
    throw mersenne::JobInUse("another process is working on " + stem_ +
                             ": wait for it, or use another folder");
  }
  lock_.emplace(std::move(*acquired));
}

std::string CheckpointFiles::generation(int age) const {
  return stem_ + ".checkpoint" + (age == 0 ? "" : "." + std::to_string(age));
}

std::optional<State> CheckpointFiles::load(const std::function<bool(const State&)>& fits,
                                           const mersenne::Notice& notice) {
  has_files_ = has_files_ || fs::exists(generation(0) + ".part");
  std::string damaged;
  std::optional<State> state;
  for (int age = 0; age < generations && !state; ++age) {
    if (!fs::exists(generation(age))) continue;
    has_files_ = true;
    state = read_checkpoint(File(generation(age), O_RDONLY), job_);
    if (state && !fits(*state)) state.reset();
    if (!state) damaged += (damaged.empty() ? "" : ", ") + generation(age);
  }
  if (!damaged.empty() && notice) {
    notice("damaged: " + damaged + (state ? ". Going on from an earlier checkpoint" : ". Starting again"));
  }
  return state;
}

void CheckpointFiles::save(const Snapshot& snapshot) {
  lock();
  has_files_ = true;
  AtomicFile file(generation(0));
  write_checkpoint(file, job_, snapshot);
  file.part().sync();
  for (int age = generations - 1; age > 0; --age) {
    if (fs::exists(generation(age - 1))) fs::rename(generation(age - 1), generation(age));
  }
  file.commit();
}

void CheckpointFiles::expect_companion() {
  lock();
  has_files_ = true;
}

void CheckpointFiles::close() {
  if (!has_files_) lock_.reset();
}

void CheckpointFiles::discard() {
  if (!lock_) return;
  std::error_code ignored;  // The result is safe, and a file that stays does no harm.
  for (int number = 0; number < most_companions; ++number) fs::remove(companion(number), ignored);
  // The newest goes last, so that a stop in between does not bring back an older state.
  for (const std::string& path : {generation(0) + ".part", generation(2), generation(1), generation(0)})
    fs::remove(path, ignored);
}

}  // namespace detail
}  // namespace moduli
