// MRG32k3a's doubles on one thread, beside the plain recurrence.
#include "cli/bench_random.hpp"

namespace moduli::cli {
namespace {

struct PlainRecurrence {
  std::int64_t x[3] = {12345, 12345, 12345};
  std::int64_t y[3] = {12345, 12345, 12345};

  double next() {
    constexpr std::int64_t m1 = 4294967087;
    constexpr std::int64_t m2 = 4294944443;
    const std::int64_t first = (1403580 * x[1] + 810728 * (m1 - x[0])) % m1;
    const std::int64_t second = (527612 * y[2] + 1370589 * (m2 - y[0])) % m2;
    x[0] = x[1], x[1] = x[2], x[2] = first;
    y[0] = y[1], y[1] = y[2], y[2] = second;
    return static_cast<double>(first - second + m1 * (first <= second ? 1 : 0)) * (1 / (m1 + 1.0));
  }
};

std::vector<Side> sides(std::size_t n) {
  const FilledArray<double> array(n, Device::cpu());
  const auto one_by_one = [&](const char* name, auto next) {
    return array.side(name, [next](auto span) mutable {
      for (std::size_t i = 0; i < span.size(); ++i) span.data()[i] = next();
    });
  };
  return {
      array.generators(fill_uniform).front(),
      one_by_one("plain", [plain = PlainRecurrence()]() mutable { return plain.next(); }),
      one_by_one("uniform()", [generator = random::Mrg32k3a()]() mutable { return generator.uniform(); })};
}

Benchmarks rows() {
  set_threads(1);
  Benchmarks all;
  for (const std::size_t n : {1000, 10'000, 100'000, 10'000'000}) {
    all.push_back(
        {"uniform/" + std::to_string(n), "value", static_cast<double>(n), [n] { return sides(n); }});
  }
  return all;
}

}  // namespace
}  // namespace moduli::cli

int main(int argc, char** argv) { return moduli::cli::benchmark_main(argc, argv, moduli::cli::rows); }
