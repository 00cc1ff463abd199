#include "cli/command.hpp"
#include "cli/number.hpp"
#include "cli/output.hpp"
#include "moduli/number_theory.hpp"

namespace moduli::cli {
namespace {

void run(const Arguments& arguments) {
  const u128 n = parse_bounded(arguments.text("N"), "N", 1, ~u128{0});
  std::vector<std::string> factors;
  for (const auto& [prime, power] : factor(n)) factors.insert(factors.end(), power, to_string(prime));
  if (arguments.json) return write_output(to_json({{"n", to_string(n)}, {"factors", factors}}) + '\n');
  for (const std::string& prime : factors) write_output(prime + '\n');
}

}  // namespace

Command factor_command() {
  return {"factor",
          "The prime factors of N, smallest first, each as often as it divides",
          {{"N", Option::Count::required, "An integer from 1 to 2^128-1"}},
          {"360", "2^128-1 --json"},
          run};
}

}  // namespace moduli::cli
