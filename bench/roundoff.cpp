// The roundoff of doubles at each length's largest exponent: bench_roundoff [DEVICE [MOST_WORDS]].
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>

#include "cli/output.hpp"
#include "mersenne/engine.hpp"
#include "moduli/core/weighted/doubles.hpp"

namespace moduli {
namespace {

// A sample is the largest roundoff of this many words. Such maxima follow Gumbel's law.
constexpr std::uint64_t sample_words = 1 << 22;
constexpr std::uint64_t all_words = 1 << 27;

void measure(Device device, const mersenne::Length& length) {
  const std::uint32_t p = length.largest_exponent;
  const auto engine = detail::make_engine(p, {device, length.words, mersenne::Engine::doubles});
  std::vector<std::uint64_t> start(p / 64);
  std::ranges::generate(start, std::mt19937_64(p));
  engine->set(start);
  engine->square(1);
  const std::uint64_t steps = std::clamp<std::uint64_t>(sample_words / length.words, 1, detail::longest_run);
  const std::uint64_t samples = std::max<std::uint64_t>(all_words / (steps * length.words), 2);
  double sum = 0;
  double worst = 0;
  for (std::uint64_t i = 0; i < samples; ++i) {
    engine->square(steps);
    sum += engine->roundoff();
    worst = std::max(worst, engine->roundoff());
  }
  // The mean of the largest of n normal magnitudes, in deviations.
  const double root = std::sqrt(2 * std::log(2.0 * static_cast<double>(steps * length.words)));
  const double deviation = sum / static_cast<double>(samples) / (root - (std::log(root) + 0.342) / root);
  std::printf("%10u %10u %6.3f %6.3f %6.2f%s\n", length.words, p, 1.0 * p / length.words, worst,
              detail::weighted::roundoff_limit / deviation,
              engine->words() == length.words ? "" : " past the limit");
  std::fflush(stdout);
}

}  // namespace
}  // namespace moduli

int main(int argc, char** argv) {
  using namespace moduli;  // NOLINT(google-build-using-namespace)
  return cli::exit_status_of([&] {
    const Device device = Device::parse(argc > 1 ? argv[1] : "cpu");
    const std::uint64_t most_words = argc > 2 ? std::stoull(argv[2]) : 1 << 24;
    std::puts("     words   exponent   bits  worst  deviations to the limit");
    for (const mersenne::Length& length : lengths(device, mersenne::Engine::doubles)) {
      if (length.words <= most_words) measure(device, length);
    }
  });
}
