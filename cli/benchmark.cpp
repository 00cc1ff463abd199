#include "cli/benchmark.hpp"

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <optional>
#include <set>
#include <sstream>

#include "cli/output.hpp"
#include "cli/progress.hpp"

namespace moduli::cli {
namespace {

// A turn is long beside the clock's resolution and a GPU's launch, and short beside a time slice.
constexpr double turn_seconds = 0.002;
constexpr std::size_t most_turns = 31;
// Slow rows stop early.
constexpr std::size_t fewest_turns = 5;
constexpr double row_seconds = 1;

double seconds_for(const Side& side, std::size_t repeats) {
  const auto start = std::chrono::steady_clock::now();
  side.run(repeats);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::size_t repeats_per_turn(const Side& side) {
  side.run(1);  // The first call pays for page faults and for loading kernels.
  std::size_t repeats = 1;
  const auto fills_a_turn = [&] { return seconds_for(side, repeats) >= turn_seconds; };
  // Twice, since one long time may be an interruption.
  while (!fills_a_turn() || !fills_a_turn()) repeats *= 2;
  return repeats;
}

// For one repeat of each side.
std::vector<double> median_seconds(const std::vector<Side>& sides) {
  std::vector<std::size_t> repeats(sides.size());
  std::transform(sides.begin(), sides.end(), repeats.begin(), repeats_per_turn);
  std::vector<std::vector<double>> samples(sides.size());
  double spent = 0;
  for (std::size_t turn = 0; turn < most_turns && (turn < fewest_turns || spent < row_seconds); ++turn) {
    for (std::size_t i = 0; i < sides.size(); ++i) {
      const double seconds = seconds_for(sides[i], repeats[i]);
      samples[i].push_back(seconds / static_cast<double>(repeats[i]));
      spent += seconds;
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& times : samples) {
    std::sort(times.begin(), times.end());
    medians.push_back(times[times.size() / 2]);
  }
  return medians;
}

void require_agreement(const Benchmark& row, const std::vector<Side>& sides) {
  std::optional<std::uint64_t> expected;
  for (const Side& side : sides) {
    if (!side.digest) continue;
    const std::uint64_t digest = side.digest();
    if (digest != expected.value_or(digest)) {
      throw CheckFailed(row.name + ": the result of " + side.name + " differs from those before it");
    }
    expected = digest;
  }
}

void run_row(const Benchmark& row, std::size_t name_width, bool json) {
  const std::vector<Side> sides = row.prepare();
  require_agreement(row, sides);
  const std::vector<double> seconds = median_seconds(sides);
  std::string objects;
  std::ostringstream line;
  line << std::left << std::setw(static_cast<int>(name_width)) << row.name << std::right << std::fixed
       << std::setprecision(2);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const double each = seconds[i] / row.units;
    const double ratio = seconds[i] / seconds[0];
    objects += to_json({{"benchmark", row.name},
                        {"side", sides[i].name},
                        {"unit", row.unit},
                        {"seconds", each},
                        {"ratio", ratio}}) +
               '\n';
    line << "  " << sides[i].name << std::setw(9) << format_seconds(each);
    i == 0 ? line << '/' << row.unit : line << " (" << ratio << "x)";
  }
  write_output(json ? objects : line.str() + '\n');
}

[[noreturn]] void reject_filter(const Benchmarks& rows, const std::string& filter) {
  std::set<std::string> areas;
  for (const Benchmark& row : rows) areas.insert(row.name.substr(0, row.name.find('/')));
  std::string message = "no benchmark has " + quote(filter) + " in its name: use no filter";
  for (const std::string& area : areas) message += ", or " + area;
  throw std::invalid_argument(message);
}

}  // namespace

void run_benchmarks(const Benchmarks& rows, const std::string& filter, bool json) {
  std::vector<const Benchmark*> chosen;
  std::size_t name_width = 0;
  for (const Benchmark& row : rows) {
    if (row.name.find(filter) == std::string::npos) continue;
    chosen.push_back(&row);
    name_width = std::max(name_width, row.name.size());
  }
  if (chosen.empty()) reject_filter(rows, filter);
  Progress progress("bench", "rows", chosen.size());
  for (std::size_t done = 0; done < chosen.size(); ++done) {
    progress.update(done);
    run_row(*chosen[done], name_width, json);
  }
}

int benchmark_main(int argc, char** argv, const std::function<Benchmarks()>& rows) {
  return exit_status_of([&] {
    std::vector<std::string> words(argv + 1, argv + argc);
    const bool json = std::erase(words, "--json") != 0;
    if (words.size() > 1) throw std::invalid_argument("too many arguments: use [FILTER] [--json]");
    run_benchmarks(rows(), words.empty() ? "" : words.front(), json);
  });
}

}  // namespace moduli::cli
