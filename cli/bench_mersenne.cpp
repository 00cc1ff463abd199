#include "cli/bench.hpp"
#include "cli/mersenne_side.hpp"

namespace moduli::cli {

void add_mersenne_benchmarks(Benchmarks& rows, Device device) {
  for (const std::uint32_t exponent : {216091, 1257787, 13466917, 77936863, 136279841}) {
    rows.push_back(mersenne_row(exponent, device, [device](const MersenneJob& job) {
      return std::vector{mersenne_side("moduli", job, device),
                         mersenne_side("exact", job, device, 0, mersenne::Engine::exact)};
    }));
  }
}

}  // namespace moduli::cli
