#include "cli/mersenne_side.hpp"

#include <algorithm>
#include <memory>
#include <random>

#include "moduli/mersenne.hpp"
#include "moduli/runtime.hpp"

namespace moduli::cli {

Side mersenne_side(const std::string& name, const MersenneJob& job, Device device, int thread_count,
                   std::optional<mersenne::Engine> engine) {
  const int usual_threads = threads();
  if (thread_count != 0) set_threads(thread_count);
  const auto squarer = std::make_shared<mersenne::Squarer>(
      job.exponent, mersenne::SquarerOptions{.device = device,
                                             .engine = engine.value_or(mersenne::fastest_engine(device))});
  set_threads(usual_threads);
  squarer->set(job.start);
  const auto run = [squarer, steps = job.steps_per_repeat](std::size_t repeats) {
    squarer->square(repeats * steps, -2);
  };
  return {name, run, [squarer, run] {
            run(1);
            return squarer->get().front();
          }};
}

Benchmark mersenne_row(std::uint32_t exponent, Device device,
                       const std::function<std::vector<Side>(const MersenneJob&)>& sides) {
  // Enough steps to hide the way into the transform and out of it.
  const std::uint64_t steps =
      device.is_cuda() ? 256 : std::clamp<std::uint64_t>(300'000'000 / exponent, 12, 256);
  return {"mersenne/" + to_string(device) + "/" + std::to_string(exponent), "step",
          static_cast<double>(steps), [=] {
            MersenneJob job{exponent, steps, std::vector<std::uint64_t>(exponent / 64)};
            std::ranges::generate(job.start, std::mt19937_64(exponent));
            return sides(job);
          }};
}

}  // namespace moduli::cli
