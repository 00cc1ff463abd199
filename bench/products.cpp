// 64-bit products beside FLINT's nmod_mul and the 128-bit %, on random reduced operands.
#if __has_include(<flint/nmod.h>)
#include <flint/nmod.h>
#else
#include <flint/nmod_vec.h>  // Before FLINT 2.9.
#endif

#include <random>

#include "cli/product_sides.hpp"

namespace moduli::cli {
namespace {

std::vector<Side> sides(Pattern pattern, int bits, bool odd) {
  std::mt19937_64 random(bits);
  const std::uint64_t top = (random() | (std::uint64_t{1} << 63)) >> (64 - bits);
  ProductJob job{pattern, odd ? top | 1 : top & ~std::uint64_t{7}, {}, {}};
  for (std::uint64_t& x : job.a) x = random() % job.modulus;
  for (std::uint64_t& x : job.b) x = random() % job.modulus;
  nmod_t flint_modulus;
  nmod_init(&flint_modulus, job.modulus);
  std::vector<Side> all = product_sides(job);
  all.push_back(word_side("FLINT " FLINT_VERSION, job, [flint_modulus](std::uint64_t a, std::uint64_t b) {
    return nmod_mul(a, b, flint_modulus);
  }));
  return all;
}

Benchmarks rows() {
  Benchmarks all;
  for (const auto& [name, pattern] :
       {std::pair{"chains/", Pattern::chains}, std::pair{"array/", Pattern::array},
        std::pair{"latency/", Pattern::latency}}) {
    for (const int bits : {30, 50, 62, 64}) {
      for (const bool odd : {true, false}) {
        all.push_back({name + std::to_string(bits) + (odd ? "-bit/odd" : "-bit/even"), "product",
                       products_per_repeat,
                       [pattern = pattern, bits, odd] { return sides(pattern, bits, odd); }});
      }
    }
  }
  return all;
}

}  // namespace
}  // namespace moduli::cli

int main(int argc, char** argv) { return moduli::cli::benchmark_main(argc, argv, moduli::cli::rows); }
