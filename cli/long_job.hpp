// What the commands that may run for days share: their options, their bar, and a clean stop at a signal.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "cli/progress.hpp"
#include "moduli/checkpoints.hpp"
#include "moduli/engine.hpp"

namespace moduli::cli {

Option dir_option();
Option checkpoint_every_option();
Option memory_option();
Option engine_option();

/// --dir, or the current folder.
std::filesystem::path checkpoint_folder(const Arguments& arguments);
double checkpoint_seconds(const Arguments& arguments);
/// In bytes.
std::optional<std::uint64_t> stage2_memory(const Arguments& arguments);
std::optional<mersenne::Engine> chosen_engine(const Arguments& arguments);

/// From now on Ctrl-C, SIGTERM and SIGHUP only ask for a stop. A later Ctrl-C ends the program at once.
void catch_stop_signals();

/// For a progress callback, on any thread: throws Stopped once a stop has been asked for.
void stop_if_asked();

/// One bar, for whichever stage of whichever exponent it is told of. Showing it calls stop_if_asked.
class StageBar {
 public:
  void show(std::uint64_t exponent, std::string_view stage, std::uint64_t done, std::uint64_t total);

 private:
  std::string label_;
  std::uint64_t total_ = 0;
  std::optional<Progress> bar_;
};

}  // namespace moduli::cli
