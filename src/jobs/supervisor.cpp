#include "jobs/supervisor.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

namespace moduli::detail {
namespace {

// Work of this length is worth a file, or a word that there can be none.
constexpr double notable_seconds = 1;

constexpr double stride_seconds = 0.05;

}  // namespace

Supervisor::Supervisor(const std::string& job, mersenne::Checkpoints* checkpoints, mersenne::Notice notice,
                       Progress progress, std::uint64_t least_stride)
    : files_(checkpoints != nullptr ? &CheckpointFiles::open(*checkpoints, job) : nullptr),
      interval_(checkpoints != nullptr ? checkpoints->every_seconds() : 0),
      notice_(std::move(notice)),
      progress_(std::move(progress)),
      least_stride_(least_stride),
      stride_(least_stride),
      next_save_(files_ != nullptr && !files_->locked() ? std::min(interval_, notable_seconds) : interval_),
      uninterrupted_(nullptr) {}

Supervisor::~Supervisor() {
  if (files_ != nullptr) files_->close();
}

std::optional<State> Supervisor::resume(const std::function<bool(const State&)>& fits) {
  if (files_ == nullptr) return std::nullopt;
  std::optional<State> state = files_->load(fits, notice_);
  worth_saving_ = state.has_value();
  return state;
}

void Supervisor::pace(u128 done) {
  const double now = clock_.seconds();
  const double taken = now - std::exchange(last_reached_, now);
  const u128 steps = done - std::min(done, std::exchange(last_done_, done));
  if (taken > 4 * stride_seconds) stride_ = std::max(stride_ / 2, least_stride_);
  // A stretch that was cut short says nothing of a whole one.
  if (taken < stride_seconds && steps >= stride_) stride_ *= 2;
}

void Supervisor::reached(u128 done, u128 total, const Snapshot& snapshot) {
  pace(done);
  if (progress_) {
    uninterrupted_.reset();
    try {
      progress_(done, total);
    } catch (...) {
      uninterrupted_.emplace(nullptr);
      failing_ = false;  // The last word on the files must be said.
      save(snapshot);
      throw;
    }
    uninterrupted_.emplace(nullptr);
  }
  if (last_reached_ >= next_save_) save(snapshot);
}

void Supervisor::secure(const Snapshot& snapshot) {
  if (worth_saving_ || clock_.seconds() >= notable_seconds) save(snapshot);
}

void Supervisor::tell(const std::string& message) const {
  if (notice_) notice_(message);
}

void Supervisor::save(const Snapshot& snapshot) {
  if (files_ == nullptr) return;
  worth_saving_ = true;
  try {
    files_->save(snapshot);
    failing_ = false;
  } catch (const std::system_error& error) {
    if (!std::exchange(failing_, true)) {
      tell("no checkpoint was saved: " + std::string(error.what()) + ". Earlier ones are kept");
    }
  }
  last_reached_ = clock_.seconds();
  next_save_ = last_reached_ + interval_;
}

}  // namespace moduli::detail
