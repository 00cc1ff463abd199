// The commands convert-base, rescale and automorphism.
#include "moduli/rns.hpp"

#include <stdexcept>

#include "cli/residue_file.hpp"
#include "cli/transform_arguments.hpp"

namespace moduli::cli {
namespace {

using enum Option::Count;

std::vector<Option> with_base_options(std::vector<Option> own) {
  own.insert(own.begin(), {{"FILE", required, "A row of integers for each modulus, or - for standard input"},
                           {"--base", required, "The moduli, each below 2^128", "Q[,Q...]"},
                           {"--length", optional,
                            "The file is a batch, with rows of this length (default: no batch)", "N"}});
  return own;
}

std::vector<u128> base_of(const Arguments& arguments, const std::string& name) {
  return parse_moduli(arguments.text(name), "a modulus in " + name);
}

// Reads the file in the base `from`, and prints what map(input, output) makes of it in the base `to`.
void print_mapped(const Arguments& arguments, const std::vector<u128>& from, const std::vector<u128>& to,
                  const std::function<void(const View&, const Output&)>& map) {
  with_word_for(std::vector{std::ranges::max(from), std::ranges::max(to)}, [&]<class T>(T /*word*/) {
    Residues<T> given = read_residue_file<T>(arguments, from);
    Layout layout = given.layout;
    layout.moduli = to.size();
    Residues<T> result = Residues<T>::zeros(layout);
    map(given.polynomials(), result.polynomials());
    print_numbers(result.values, arguments.json, {{"moduli", decimals(to)}, {"length", layout.length}});
  });
}

void run_convert_base(const Arguments& arguments) {
  const std::vector<u128> from = base_of(arguments, "--base");
  const std::vector<u128> to = base_of(arguments, "--to");
  const std::string method = arguments.text("--method");
  const rns::Conversion conversion = method == "fast"      ? rns::Conversion::fast
                                     : method == "centred" ? rns::Conversion::centred
                                                           : rns::Conversion::exact;
  print_mapped(arguments, from, to, [&](const View& a, const Output& out) {
    rns::convert_base(a, from, to, out, conversion, arguments.device_or_cpu());
  });
}

void run_rescale(const Arguments& arguments) {
  const std::vector<u128> base = base_of(arguments, "--base");
  if (base.size() < 2) {
    throw std::invalid_argument("--base has one modulus, so no row would be left: use two or more");
  }
  print_mapped(arguments, base, {base.begin(), base.end() - 1}, [&](const View& a, const Output& out) {
    rns::rescale(a, base, out, arguments.device_or_cpu());
  });
}

void run_automorphism(const Arguments& arguments) {
  const std::vector<u128> base = base_of(arguments, "--base");
  // Only its residue modulo 2n counts, and 2n divides 2^128.
  const u128 power =
      reduce(parse_number(arguments.text("--power"), "--power"), Modulus<u128>::power_of_two(128));
  print_mapped(arguments, base, base, [&](const View& a, const Output& out) {
    rns::automorphism(a, power, out, base, order_of(arguments), arguments.device_or_cpu());
  });
}

}  // namespace

Command convert_base_command() {
  return {"convert-base",
          "Residues in one base of coprime moduli, as residues in another",
          with_base_options({{"--to", required, "The result's moduli, each below 2^128", "P[,P...]"},
                             {"--method",
                              optional,
                              "Which number the residues stand for (default: exact)",
                              "",
                              {"exact", "centred", "fast"}}}),
          {"rows.txt --base 97,193 --to 257,769", "- --base 97,193 --to 1000 --method centred"},
          run_convert_base};
}

Command rescale_command() {
  return {"rescale",
          "Residues of the numbers divided by the last modulus, and rounded",
          with_base_options({}),
          {"rows.txt --base 97,193,257"},
          run_rescale};
}

Command automorphism_command() {
  return {"automorphism",
          "a(x^G) modulo x^n+1, for n a power of two",
          with_base_options(
              {{"--power", required, "An odd integer", "G"},
               order_option("The rows are negacyclic transforms in this order (default: coefficients)")}),
          {"rows.txt --base 97,193 --power 5", "- --base 12289 --power -1 --order bit-reversed"},
          run_automorphism};
}

}  // namespace moduli::cli
