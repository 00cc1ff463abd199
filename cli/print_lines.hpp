// Prints many values, spelled on all the threads.
#pragma once

#include <algorithm>

#include "cli/output.hpp"
#include "moduli/runtime.hpp"
#include "platform/threads.hpp"

namespace moduli::cli {

/// append(text, index) adds one value. Each thread spells a run of them, and the runs are written in order.
template <class Append>
void print_lines(std::size_t count, const Append& append) {
  constexpr std::size_t run_length = 1 << 14;
  std::vector<std::string> runs(std::min<std::size_t>(threads(), count / run_length + 1));
  for (std::size_t first = 0; first < count; first += runs.size() * run_length) {
    detail::parallel_for(runs.size(), threads(), [&](std::size_t run, int /*worker*/) {
      std::string text = std::move(runs[run]);  // So that threads do not share a cache line.
      text.clear();
      const std::size_t start = first + run * run_length;
      for (std::size_t index = start; index < std::min(count, start + run_length); ++index)
        append(text, index);
      runs[run] = std::move(text);
    });
    for (const std::string& text : runs) write_output(text);
  }
}

}  // namespace moduli::cli
