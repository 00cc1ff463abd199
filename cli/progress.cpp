#include "cli/progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <span>
#include <sstream>
#include <utility>

namespace moduli::cli {
namespace {

constexpr std::chrono::milliseconds redraw_interval{200};
constexpr std::size_t bar_width = 20;

std::size_t columns_drawn = 0;

struct Unit {
  double size;
  const char* suffix;
};

std::string in_best_unit(double amount, std::span<const Unit> units) {
  Unit best = units.front();
  for (const Unit& unit : units) best = amount >= 0.9995 * unit.size ? unit : best;
  amount /= best.size;
  std::ostringstream text;
  text.precision(amount < 1 ? 3 : amount < 10 ? 2 : amount < 100 ? 1 : 0);
  text << std::fixed << amount << best.suffix;
  return text.str();
}

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

}  // namespace

std::string format_seconds(double seconds) {
  constexpr std::array<Unit, 7> units = {
      {{1e-9, " ns"}, {1e-6, " us"}, {1e-3, " ms"}, {1, " s"}, {60, " min"}, {3600, " h"}, {86400, " days"}}};
  return in_best_unit(seconds, units);
}

Progress::Progress(std::string label, std::string unit, std::uint64_t total, std::uint64_t done)
    : label_(std::move(label)),
      unit_(std::move(unit)),
      total_(total),
      done_at_start_(done),
      on_terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::update(std::uint64_t done) {
  if (!on_terminal_ || done <= done_at_start_ || done > total_) return;
  const Clock::time_point now = Clock::now();
  if (now - drawn_ < redraw_interval) return;
  drawn_ = now;

  constexpr std::array<Unit, 4> counts = {{{1, ""}, {1e3, "k"}, {1e6, "M"}, {1e9, "G"}}};
  const double rate =
      static_cast<double>(done - done_at_start_) / std::chrono::duration<double>(now - start_).count();
  const std::size_t percent =
      static_cast<std::size_t>(100 * (static_cast<double>(done) / static_cast<double>(total_)));
  const std::size_t filled = percent * bar_width / 100;
  std::string line = label_ + " [" + std::string(filled, '#') + std::string(bar_width - filled, ' ') + "] " +
                     std::to_string(percent) + "%  " + in_best_unit(rate, counts) + ' ' + unit_ + "/s  " +
                     format_seconds(static_cast<double>(total_ - done) / rate) + " left";
  // Spaces cover the rest of the last bar. A line that wrapped could not be drawn over.
  columns_drawn = std::min(std::max(line.size(), columns_drawn), terminal_columns() - 1);
  line.resize(columns_drawn, ' ');
  std::fputs(('\r' + line).c_str(), stderr);
}

void Progress::erase() {
  if (columns_drawn == 0) return;
  std::fprintf(stderr, "\r%*s\r", static_cast<int>(std::exchange(columns_drawn, 0)), "");
}

}  // namespace moduli::cli
