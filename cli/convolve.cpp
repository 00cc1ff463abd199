#include "moduli/convolve.hpp"

#include "cli/command.hpp"
#include "cli/number.hpp"
#include "cli/number_file.hpp"
#include "cli/transform_arguments.hpp"

namespace moduli::cli {
namespace {

void run(const Arguments& arguments) {
  const ConvolveOptions options{.wrap = wrap_of(arguments), .device = arguments.device_or_cpu()};
  const std::string first = arguments.text("A");
  const std::string second = arguments.text("B");

  if (!arguments.has("--mod")) {
    const WideIntegers product = product_of(first, second, read_integers, [&](const auto& a, const auto& b) {
      return convolve_exact(a, b, options);
    });
    print_numbers(product, arguments.json, {{"length", product.size()}});
    return;
  }
  const Modulus<u128> modulus = parse_modulus(arguments.text("--mod"), "--mod");
  with_word_for(modulus, [&]<class T>(T /*word*/) {
    const std::vector<T> product = product_of(
        first, second, [&](const std::string& path) { return read_residues<T>(path, modulus); },
        [&](const auto& a, const auto& b) { return convolve(a, b, modulus, options); });
    print_numbers(product, arguments.json,
                  {{"modulus", to_mpz(modulus).get_str()}, {"length", product.size()}});
  });
}

}  // namespace

Command convolve_command() {
  using enum Option::Count;
  return {"convolve",
          "The product of two polynomials, exact or modulo M",
          {{"A", required, "A file of coefficients, constant term first, or - for standard input"},
           {"B", required, "Another, or the same for a square"},
           {"--mod", optional, "From 1 to 2^128 (default: exact over the integers)", "M"},
           wrap_option("Modulo x^n-1 or x^n+1, n the longer length")},
          {"a.txt b.txt --mod 10^9+7", "a.txt a.txt --wrap negacyclic"},
          run};
}

}  // namespace moduli::cli
