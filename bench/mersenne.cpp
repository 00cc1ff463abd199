// The Lucas-Lehmer step on one thread, beside two threads, the exact engine and GMP.
#include <gmp.h>
#include <malloc.h>

#include <memory>

#include "cli/mersenne_side.hpp"

namespace moduli::cli {
namespace {

class GmpSteps {
 public:
  explicit GmpSteps(const MersenneJob& job) : exponent_(job.exponent) {
    mpz_inits(x_, square_, nullptr);
    mpz_import(x_, job.start.size(), -1, sizeof(std::uint64_t), 0, 0, job.start.data());
  }
  GmpSteps(const GmpSteps&) = delete;
  GmpSteps& operator=(const GmpSteps&) = delete;
  ~GmpSteps() { mpz_clears(x_, square_, nullptr); }

  // Reduces by a shift and a sum, with no division.
  void run(std::uint64_t steps) {
    for (; steps != 0; --steps) {
      mpz_mul(square_, x_, x_);
      mpz_tdiv_q_2exp(x_, square_, exponent_);
      mpz_tdiv_r_2exp(square_, square_, exponent_);
      mpz_add(x_, x_, square_);
      const int wrapped = mpz_tstbit(x_, exponent_);
      mpz_clrbit(x_, exponent_);
      mpz_sub_ui(x_, x_, 2 - wrapped);
    }
  }

  [[nodiscard]] std::uint64_t low_limb() const { return mpz_getlimbn(x_, 0); }

 private:
  std::uint32_t exponent_;
  mpz_t x_, square_;
};

std::vector<Side> sides(const MersenneJob& job) {
  const auto gmp = std::make_shared<GmpSteps>(job);
  const auto run = [gmp, steps = job.steps_per_repeat](std::size_t repeats) { gmp->run(repeats * steps); };
  const auto digest = [gmp, run] {
    run(1);
    return gmp->low_limb();
  };
  return {mersenne_side("one thread", job, Device::cpu(), 1),
          mersenne_side("two threads", job, Device::cpu(), 2),
          mersenne_side("exact", job, Device::cpu(), 1, mersenne::Engine::exact),
          {std::string("GMP ") + gmp_version, run, digest}};
}

Benchmarks rows() {
  Benchmarks all;
  for (const std::uint32_t exponent :
       {86243, 110503, 216091, 500009, 1000003, 1257787, 2000003, 2976221, 5000011, 10000019, 13466917,
        20996011, 30402457, 50000017, 77936863, 110000017, 136279841}) {
    all.push_back(mersenne_row(exponent, Device::cpu(), sides));
  }
  return all;
}

}  // namespace
}  // namespace moduli::cli

int main(int argc, char** argv) {
  // GMP at its best: its temporaries stay mapped from one product to the next.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  return moduli::cli::benchmark_main(argc, argv, moduli::cli::rows);
}
