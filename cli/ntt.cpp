#include "moduli/ntt.hpp"

#include "cli/command.hpp"
#include "cli/number.hpp"
#include "cli/number_file.hpp"
#include "moduli/number_theory.hpp"

namespace moduli::cli {
namespace {

void run(const Arguments& arguments) {
  const Modulus<u128> prime = parse_modulus(arguments.text("--mod"), "--mod");
  // Starting a GPU takes longer than the CPU's whole transform.
  NttOptions options{.device = arguments.device.value_or(Device::cpu())};
  if (arguments.text("--wrap") == "negacyclic") options.wrap = Wrap::negacyclic;
  if (arguments.text("--order") == "bit-reversed") options.order = Order::bit_reversed;
  if (arguments.has("--root")) options.root = reduce(parse_number(arguments.text("--root"), "--root"), prime);
  if (arguments.has("--shift")) {
    options.shift = reduce(parse_number(arguments.text("--shift"), "--shift"), prime);
  }

  with_word_for(prime, [&]<class T>(T /*word*/) {
    std::vector<T> values = read_residues<T>(arguments.text("FILE"), prime);
    const Ntt<T> ntt(values.size(), prime, options);
    arguments.has("--inverse") ? ntt.inverse(values) : ntt.forward(values);
    print_numbers(
        values, arguments.json,
        {{"modulus", to_string(prime.value())}, {"length", values.size()}, {"root", to_string(ntt.root())}});
  });
}

}  // namespace

Command ntt_command() {
  using enum Option::Count;
  return {
      "ntt",
      "The number-theoretic transform of a file of numbers",
      {{"FILE", required, "A power-of-two count of integers, or - for standard input"},
       {"--mod", required, "A prime below 2^128 that is 1 modulo the count; negacyclic, twice the count",
        "P"},
       {"--inverse", flag, "Undo the transform that has the same options"},
       {"--root", optional, "A root of unity whose order is the count; negacyclic, twice the count", "W"},
       {"--shift", optional, "Cyclic only: evaluate at S times the root's powers (default: 1)", "S"},
       {"--wrap", optional, "The ring: x^n-1 (the default) or x^n+1", "", {"cyclic", "negacyclic"}},
       {"--order", optional, "Of the transformed side (default: natural)", "", {"natural", "bit-reversed"}}},
      {"values.txt --mod 998244353", "- --mod 2^64-2^32+1 --inverse --wrap negacyclic --order bit-reversed"},
      run};
}

}  // namespace moduli::cli
