// Products of polynomials and squares of integers on one thread, beside NTL, FLINT and GMP.
#include <NTL/lzz_pX.h>
#include <NTL/version.h>
#include <gmp.h>

#include <cmath>
#include <memory>

#include "bench/words.hpp"
#include "moduli/moduli.hpp"
// After the others, since its older versions define ulong as a macro.
#include <flint/fmpz.h>
#if __has_include(<flint/nmod.h>)
#include <flint/nmod.h>
#endif
#include <flint/nmod_poly.h>

namespace moduli::cli {
namespace {

Side ntl_side(const Words& a, const Words& b, std::uint64_t m) {
  // Its own transform prime skips the Chinese remainders.
  const auto p = static_cast<long>(m);
  const bool own = is_prime(m) && (m - 1) % (2 * std::bit_ceil(a.size() + b.size())) == 0;
  const NTL::zz_pContext context = own ? NTL::zz_pContext(NTL::INIT_USER_FFT, p) : NTL::zz_pContext(p);
  context.restore();
  const auto polynomials = std::make_shared<std::array<NTL::zz_pX, 3>>();
  for (std::size_t i = 0; i < a.size(); ++i)
    NTL::SetCoeff((*polynomials)[0], static_cast<long>(i), static_cast<long>(a[i]));
  for (std::size_t i = 0; i < b.size(); ++i)
    NTL::SetCoeff((*polynomials)[1], static_cast<long>(i), static_cast<long>(b[i]));
  const auto run = [polynomials](std::size_t repeats) {
    for (auto& [x, y, z] = *polynomials; repeats > 0; --repeats) NTL::mul(z, x, y);
  };
  return {"NTL " NTL_VERSION, run, [=, count = a.size() + b.size() - 1] {
            run(1);
            Words terms(count);
            for (std::size_t i = 0; i < count; ++i)
              terms[i] = rep(coeff((*polynomials)[2], static_cast<long>(i)));
            return digest_of(terms);
          }};
}

std::vector<Side> polynomials(std::uint64_t m, std::size_t longer, std::size_t shorter) {
  const Words a = random_words(longer, 1, m);
  const Words b = random_words(shorter, 2, m);
  const std::size_t terms = longer + shorter - 1;
  nmod_t modulus;
  nmod_init(&modulus, m);
  std::vector<Side> sides{side("moduli", terms, [=](Words& out) { convolve(a, b, out, m); }),
                          side("FLINT " FLINT_VERSION, terms, [=](Words& out) {
                            _nmod_poly_mul(out.data(), a.data(), std::ssize(a), b.data(), std::ssize(b),
                                           modulus);
                          })};
  // Beyond this it takes seconds, and several times as long as FLINT.
  if (longer <= 1 << 20) sides.push_back(ntl_side(a, b, m));
  return sides;
}

std::vector<Side> squares(std::size_t limbs) {
  const Words a = random_words(limbs, 3);
  const auto numbers = std::make_shared<std::array<fmpz, 2>>();
  fmpz_set_ui_array(numbers->data(), a.data(), std::ssize(a));
  const auto by_flint = [numbers](std::size_t repeats) {
    for (; repeats > 0; --repeats) fmpz_mul(&numbers->back(), numbers->data(), numbers->data());
  };
  return {side("moduli", 2 * limbs, [=](Words& out) { multiply(a, a, out); }),
          side(std::string("GMP ") + gmp_version, 2 * limbs,
               [=](Words& out) { mpn_sqr(out.data(), a.data(), std::ssize(a)); }),
          {"FLINT " FLINT_VERSION, by_flint}};
}

/// Evenly spaced on a log scale, at all distances from a power of two.
std::vector<std::size_t> sizes_between(double first, double last) {
  const int steps = static_cast<int>(std::log2(last / first) * 1.7);
  std::vector<std::size_t> sizes;
  for (int i = 0; i <= steps; ++i)
    sizes.push_back(std::lround(first * std::pow(last / first, 1.0 * i / steps)));
  return sizes;
}

Benchmarks rows() {
  set_threads(1);
  Benchmarks all;
  for (const auto& [name, m] :
       {std::pair<std::string, std::uint64_t>{"998244353", 998'244'353}, {"2^60-93", (1ULL << 60) - 93}}) {
    for (const std::size_t n : sizes_between(300, 10'000'000)) {
      all.push_back({"convolve/" + name + '/' + std::to_string(n), "call", 1,
                     [m = m, n] { return polynomials(m, n, n); }});
    }
    all.push_back(
        {"lopsided/" + name + "/1000000x300", "call", 1, [m = m] { return polynomials(m, 1'000'000, 300); }});
  }
  for (const std::size_t limbs : sizes_between(16, 1 << 21)) {
    all.push_back(
        {"square/" + std::to_string(64 * limbs) + "-bit", "call", 1, [limbs] { return squares(limbs); }});
  }
  return all;
}

}  // namespace
}  // namespace moduli::cli

int main(int argc, char** argv) { return moduli::cli::benchmark_main(argc, argv, moduli::cli::rows); }
