// Powers, primes and matrices on one thread, beside FLINT.
#include <flint/nmod_mat.h>
#include <flint/ulong_extras.h>

#include <memory>

#include "bench/words.hpp"
#include "moduli/moduli.hpp"

namespace moduli::cli {
namespace {

template <class Function>
Side flint_side(std::size_t count, Function function) {
  return side("FLINT " FLINT_VERSION, count, [function](Words& out) {
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = function(i);
  });
}

constexpr std::size_t array_size = 4096;

std::vector<Side> powers(std::uint64_t m) {
  const Words a = random_words(array_size, 1, m);
  const Words e = random_words(array_size, 2);
  return {side("moduli", array_size, [=](Words& out) { powmod(a, e, out, m); }),
          flint_side(array_size, [=, inverse = n_preinvert_limb(m)](std::size_t i) {
            return n_powmod2_ui_preinv(a[i], e[i], m, inverse);
          })};
}

std::vector<Side> primes(bool all_prime) {
  Words n = random_words(array_size, 3);
  for (std::uint64_t& x : n) x = all_prime ? n_nextprime(x, 1) : x | 1;
  return {side("moduli", array_size, [=](Words& out) { is_prime(n, out); }),
          flint_side(array_size, [=](std::size_t i) { return n_is_prime(n[i]); })};
}

std::shared_ptr<nmod_mat_struct> flint_matrix(const Words& words, std::size_t n, std::uint64_t p) {
  std::shared_ptr<nmod_mat_struct> matrix(new nmod_mat_struct, [](nmod_mat_struct* spent) {
    nmod_mat_clear(spent);
    delete spent;
  });
  nmod_mat_init(matrix.get(), static_cast<slong>(n), static_cast<slong>(n), p);
  std::ranges::copy(words, matrix->entries);
  return matrix;
}

std::vector<Side> matrices(bool determinant, int bits, std::size_t n) {
  const auto p = static_cast<std::uint64_t>(ntt_primes(bits, 1, 1).front());
  const Words a = random_words(n * n, 4, p);
  const Words b = random_words(n * n, 5, p);
  const auto x = flint_matrix(a, n, p);
  if (determinant) {
    return {side("moduli", 1,
                 [=](Words& out) {
                   det(shaped(a, {n, n}), out, p);
                 }),
            flint_side(1, [x](std::size_t /*only*/) { return nmod_mat_det(x.get()); })};
  }
  return {side("moduli", n * n,
               [=](Words& out) {
                 matmul(shaped(a, {n, n}), shaped(b, {n, n}), out, p);
               }),
          side("FLINT " FLINT_VERSION, n * n,
               [x, y = flint_matrix(b, n, p), z = flint_matrix(b, n, p)](Words& out) {
                 nmod_mat_mul(z.get(), x.get(), y.get());
                 std::copy_n(z->entries, out.size(), out.begin());
               })};
}

Benchmarks rows() {
  set_threads(1);
  Benchmarks all = {{"powmod/50-bit", "element", array_size, [] { return powers(0x3'1415'9265'3589); }},
                    {"powmod/64-bit", "element", array_size, [] { return powers(0xC415'9265'3589'7933); }},
                    {"powmod/2^64-59", "element", array_size, [] { return powers(UINT64_MAX - 58); }},
                    {"is_prime/odd", "element", array_size, [] { return primes(false); }},
                    {"is_prime/primes", "element", array_size, [] { return primes(true); }}};
  for (const bool determinant : {false, true}) {
    for (const int bits : {31, 60}) {
      for (const std::size_t n : {100, 200, 500, 1000, 2000}) {
        all.push_back(
            {(determinant ? "det/" : "matmul/") + std::to_string(bits) + "-bit/" + std::to_string(n), "call",
             1, [=] { return matrices(determinant, bits, n); }});
      }
    }
  }
  return all;
}

}  // namespace
}  // namespace moduli::cli

int main(int argc, char** argv) { return moduli::cli::benchmark_main(argc, argv, moduli::cli::rows); }
