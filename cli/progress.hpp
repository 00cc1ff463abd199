// A progress bar on standard error, drawn only if that is a terminal.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace moduli::cli {

/// "M44497 [######      ] 52%  310k steps/s  3 s left". A short job shows none.
class Progress {
 public:
  /// `unit` is plural. Work that was `done` before does not count towards the rate.
  Progress(std::string label, std::string unit, std::uint64_t total, std::uint64_t done = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  /// Costs a reading of the clock, unless a redraw is due.
  void update(std::uint64_t done);

  /// Clears the bar's line for other output. The next redraw brings it back.
  static void erase();

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  std::string unit_;
  std::uint64_t total_;
  std::uint64_t done_at_start_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
  bool on_terminal_;
};

/// Three digits and a unit, from "0.612 ns" to "3.5 days".
std::string format_seconds(double seconds);

}  // namespace moduli::cli
