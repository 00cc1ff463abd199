// Lucas-Lehmer steps as benchmark rows, for `moduli bench` and for bench/.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/benchmark.hpp"
#include "moduli/device.hpp"
#include "moduli/engine.hpp"

namespace moduli::cli {

/// Steps from a random residue of full width. A side's digest is the low limb after one repeat.
struct MersenneJob {
  std::uint32_t exponent;
  std::uint64_t steps_per_repeat;
  std::vector<std::uint64_t> start;
};

/// 0 threads are those of the moment.
Side mersenne_side(const std::string& name, const MersenneJob& job, Device device, int thread_count = 0,
                   std::optional<mersenne::Engine> engine = {});

Benchmark mersenne_row(std::uint32_t exponent, Device device,
                       const std::function<std::vector<Side>(const MersenneJob&)>& sides);

}  // namespace moduli::cli
