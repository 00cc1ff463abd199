#include "moduli/convolve.hpp"

#include "cli/command.hpp"
#include "cli/number.hpp"
#include "cli/number_file.hpp"

namespace moduli::cli {
namespace {

// Reads both files and passes them to `multiply`. A file named twice is read once, as a pipe must be.
template <class Read, class Multiply>
auto product_of_files(const Arguments& arguments, const Read& read, const Multiply& multiply) {
  const auto a = read(arguments.text("A"));
  return arguments.text("A") == arguments.text("B") ? multiply(a, a) : multiply(a, read(arguments.text("B")));
}

void run(const Arguments& arguments) {
  // Starting a GPU takes longer than the CPU's whole product.
  ConvolveOptions options{.device = arguments.device.value_or(Device::cpu())};
  if (arguments.has("--wrap")) {
    options.wrap = arguments.text("--wrap") == "cyclic" ? Wrap::cyclic : Wrap::negacyclic;
  }

  if (!arguments.has("--mod")) {
    const WideIntegers product =
        product_of_files(arguments, read_integers,
                         [&](const auto& a, const auto& b) { return convolve_exact(a, b, options); });
    print_numbers(product, arguments.json, {{"length", product.size()}});
    return;
  }
  const Modulus<u128> modulus = parse_modulus(arguments.text("--mod"), "--mod");
  with_word_for(modulus, [&]<class T>(T /*word*/) {
    const std::vector<T> product = product_of_files(
        arguments, [&](const std::string& path) { return read_residues<T>(path, modulus); },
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
           {"--wrap", optional, "Modulo x^n-1 or x^n+1, n the longer length", "", {"cyclic", "negacyclic"}}},
          {"a.txt b.txt --mod 10^9+7", "a.txt a.txt --wrap negacyclic"},
          run};
}

}  // namespace moduli::cli
