// Benchmark rows and their one timer, for `moduli bench` and the programs in bench/.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace moduli::cli {

/// One way to do a row's work.
struct Side {
  std::string name;
  /// Does the work so many times, and returns when it is complete, on a GPU too.
  std::function<void(std::size_t repeats)> run;
  /// Optional: a digest of the result, called once before any timing. All that a row has must be equal.
  std::function<std::uint64_t()> digest = nullptr;
};

struct Benchmark {
  std::string name;  ///< "area/case/...", which a filter matches any part of.
  std::string unit;  ///< What a time is given for: "product", "step".
  double units;      ///< How many of them one repeat does.
  /// The set-up, which is not timed, and is skipped for a row that is filtered out. The first side is ours.
  std::function<std::vector<Side>()> prepare;
};

using Benchmarks = std::vector<Benchmark>;

/// Times and prints each row whose name contains the filter. Sides take turns, and medians are reported.
void run_benchmarks(const Benchmarks& rows, const std::string& filter, bool json);

/// The main function of a program in bench/, whose arguments are [FILTER] [--json].
int benchmark_main(int argc, char** argv, const std::function<Benchmarks()>& rows);

/// Hides a value from the optimiser, so that work on it is neither dropped nor done in advance.
template <class T>
inline void opaque(T& value) {
  __asm__ volatile("" : "+m"(value) : : "memory");
}

}  // namespace moduli::cli
