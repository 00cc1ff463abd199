#include "cli/long_job.hpp"

#include <atomic>
#include <charconv>
#include <csignal>
#include <ctime>
#include <stdexcept>

#include "cli/output.hpp"

namespace moduli::cli {
namespace {

std::atomic<int> stop_signal{0};
std::atomic<std::int64_t> asked_at{0};

// `timeout` and a terminal may each send the same signal twice, so only a later one means "at once".
extern "C" void ask_for_stop(int signal) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const std::int64_t milliseconds = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  if (stop_signal.exchange(signal) == 0) {
    asked_at = milliseconds;
  } else if (signal == SIGINT && asked_at != 0 && milliseconds > asked_at + 250) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

Option dir_option() {
  return {"--dir", Option::Count::optional, "The folder for checkpoints (default: the current one)", "DIR"};
}

Option checkpoint_every_option() {
  return {"--checkpoint-every", Option::Count::optional, "The time between checkpoints (default: 300)",
          "SECONDS"};
}

Option memory_option() {
  return {"--memory", Option::Count::optional,
          "The most that P-1's second stage may take (default: a quarter of the device's)", "MIB"};
}

Option engine_option() {
  return {"--engine",
          Option::Count::optional,
          "The arithmetic of the products (default: the quickest)",
          "ENGINE",
          {"exact", "doubles"}};
}

std::optional<mersenne::Engine> chosen_engine(const Arguments& arguments) {
  if (!arguments.has("--engine")) return std::nullopt;
  return arguments.text("--engine") == "exact" ? mersenne::Engine::exact : mersenne::Engine::doubles;
}

std::filesystem::path checkpoint_folder(const Arguments& arguments) {
  return arguments.has("--dir") ? arguments.text("--dir") : ".";
}

double checkpoint_seconds(const Arguments& arguments) {
  if (!arguments.has("--checkpoint-every")) return mersenne::Checkpoints::default_seconds;
  const std::string text = arguments.text("--checkpoint-every");
  double seconds = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
  if (error != std::errc() || *end != '\0' || !(seconds >= 0 && seconds <= 1e9)) {
    throw std::invalid_argument("--checkpoint-every is " + quote(text) + ": use seconds, such as 600 or 0.5");
  }
  return seconds;
}

std::optional<std::uint64_t> stage2_memory(const Arguments& arguments) {
  if (!arguments.has("--memory")) return std::nullopt;
  return arguments.number("--memory", 1, std::uint64_t{1} << 24) << 20;
}

void catch_stop_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    // Under nohup it stays ignored.
    if (signal == SIGHUP && sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
      continue;
    action.sa_handler = ask_for_stop;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
  std::signal(SIGPIPE, SIG_IGN);  // The failed write then stops the job.
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on a file's size is then an error like a full disk.
}

void stop_if_asked() {
  if (stop_signal != 0) throw Stopped{stop_signal};
}

void StageBar::show(std::uint64_t exponent, std::string_view stage, std::uint64_t done, std::uint64_t total) {
  stop_if_asked();
  const std::string label = "M" + std::to_string(exponent) + ' ' + std::string(stage);
  if (label != label_ || total != total_) bar_.emplace(label, "steps", total, done);
  label_ = label;
  total_ = total;
  bar_->update(done);
}

}  // namespace moduli::cli
