// The commands ntt and extend.
#include "moduli/ntt.hpp"

#include "cli/residue_file.hpp"
#include "cli/transform_arguments.hpp"
#include "moduli/number_theory.hpp"

namespace moduli::cli {
namespace {

template <Word T>
Fields describe(const TransformArguments& transform, const Layout& layout) {
  NttOptions on_host = transform.options;
  on_host.device = Device::cpu();
  std::vector<u128> roots;
  for (const u128 prime : transform.primes) roots.push_back(Ntt<T>(layout.length, prime, on_host).root());
  if (roots.size() > 1) {
    return {{"moduli", decimals(transform.primes)}, {"length", layout.length}, {"roots", decimals(roots)}};
  }
  return {{"modulus", to_string(transform.primes.front())},
          {"length", layout.length},
          {"root", to_string(roots.front())}};
}

void run(const Arguments& arguments) {
  const TransformArguments transform(arguments);
  with_word_for(transform.primes, [&]<class T>(T /*word*/) {
    Residues<T> file = read_residue_file<T>(arguments, transform.primes);
    const Output rows = file.polynomials();
    arguments.has("--inverse") ? intt(rows, rows, transform.primes, transform.options)
                               : ntt(rows, rows, transform.primes, transform.options);
    print_numbers(file.values, arguments.json,
                  arguments.json ? describe<T>(transform, file.layout) : Fields());
  });
}

void run_extend(const Arguments& arguments) {
  const TransformArguments transform(arguments);
  const std::size_t blowup = arguments.number("--blowup", 1, max_transform_length);
  with_word_for(transform.primes, [&]<class T>(T /*word*/) {
    Residues<T> file = read_residue_file<T>(arguments, transform.primes);
    Layout layout = file.layout;
    layout.length *= blowup;
    const Fields fields = describe<T>(transform, layout);  // It checks the length before that takes memory.
    Residues<T> result = Residues<T>::zeros(layout);
    extend(file.polynomials(), result.polynomials(), transform.primes, transform.options);
    print_numbers(result.values, arguments.json, fields);
  });
}

}  // namespace

Command extend_command() {
  using enum Option::Count;
  return {"extend",
          "Polynomials' values at the roots of unity, extended to more of them or to a coset",
          with_transform_file_options(
              {{"--blowup", required, "The result is so many times as long", "B"},
               {"--root", optional, "A root of unity whose order is the result's length", "W"},
               {"--shift", optional, "Evaluate at S times the root's powers (default: 1)", "S"},
               order_option("Of the result (default: natural)")}),
          {"trace.csv --mod 15*2^27+1 --columns 8 --blowup 4 --shift 31"},
          run_extend};
}

Command ntt_command() {
  using enum Option::Count;
  return {
      "ntt",
      "The number-theoretic transform of a file of numbers",
      with_transform_file_options(
          {{"--inverse", flag, "Undo the transform that has the same options"},
           {"--root", optional, "A root of unity whose order is the length; negacyclic, twice that", "W"},
           {"--shift", optional, "Cyclic only: evaluate at S times the root's powers (default: 1)", "S"},
           wrap_option("The ring: x^n-1 (the default), or x^n+1, for which 2n divides P-1"),
           order_option("Of the transformed side (default: natural)")}),
      {"values.txt --mod 998244353", "- --mod 2^64-2^32+1 --inverse --wrap negacyclic --order bit-reversed",
       "rows.txt --mod 12289,40961 --length 1024", "trace.csv --mod 15*2^27+1 --columns 8"},
      run};
}

}  // namespace moduli::cli
