#include "cli/transform_arguments.hpp"

#include <stdexcept>

#include "cli/number.hpp"

namespace moduli::cli {
namespace {

// A number that is congruent to the option's value modulo every prime.
AnyInteger integer_for(const std::vector<u128>& primes, const Arguments& arguments, const std::string& name) {
  const mpz_class value = parse_number(arguments.text(name), name);
  if (primes.size() == 1) return reduce(value, Modulus(primes.front()));
  if (const std::optional<i128> small = to_i128(value)) return *small;
  throw std::invalid_argument(name + " is too large for several primes: use -2^127 to 2^127-1");
}

}  // namespace

std::vector<Option> with_transform_file_options(const std::vector<Option>& own) {
  using enum Option::Count;
  std::vector<Option> options = {
      {"FILE", required, "Integers, or - for standard input"},
      {"--mod", required, "A prime below 2^128, or several for a row each. The length divides P-1",
       "P[,P...]"},
      {"--length", optional, "The file is a batch of transforms of this length (default: no batch)", "N"},
      {"--columns", optional, "The file is a matrix, row by row, and each column is transformed", "C"}};
  options.insert(options.end(), own.begin(), own.end());
  return options;
}

Option order_option(const std::string& help) {
  return {"--order", Option::Count::optional, help, "", {"natural", "bit-reversed"}};
}

std::optional<Order> order_of(const Arguments& arguments) {
  if (!arguments.has("--order")) return std::nullopt;
  return arguments.text("--order") == "natural" ? Order::natural : Order::bit_reversed;
}

Option wrap_option(const std::string& help) {
  return {"--wrap", Option::Count::optional, help, "", {"cyclic", "negacyclic"}};
}

std::optional<Wrap> wrap_of(const Arguments& arguments) {
  if (!arguments.has("--wrap")) return std::nullopt;
  return arguments.text("--wrap") == "cyclic" ? Wrap::cyclic : Wrap::negacyclic;
}

TransformArguments::TransformArguments(const Arguments& arguments)
    : primes(parse_moduli(arguments.text("--mod"), "a prime in --mod")),
      options{.wrap = wrap_of(arguments).value_or(Wrap::cyclic),
              .order = order_of(arguments).value_or(Order::natural),
              .device = arguments.device_or_cpu()} {
  if (arguments.has("--root")) options.root = integer_for(primes, arguments, "--root");
  if (arguments.has("--shift")) options.shift = integer_for(primes, arguments, "--shift");
}

}  // namespace moduli::cli
