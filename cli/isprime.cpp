#include <stdexcept>

#include "cli/command.hpp"
#include "cli/number.hpp"
#include "cli/output.hpp"

namespace moduli::cli {
namespace {

// A prime of this size takes about a minute.
constexpr std::size_t max_bits = 65536;
// GMP runs Baillie-PSW in place of its first 24 rounds.
constexpr int baillie_psw_only = 24;

std::size_t bits_of(const mpz_class& n) { return mpz_sizeinbase(n.get_mpz_t(), 2); }

std::string status_of(const mpz_class& n) {
  if (n < 2) return "not-prime";
  const bool passes =
      bits_of(n) <= 128 ? is_prime(low_bits(n)) : mpz_probab_prime_p(n.get_mpz_t(), baillie_psw_only) != 0;
  if (!passes) return "composite";
  return bits_of(n) <= 64 ? "prime" : "probable-prime";
}

void run(const Arguments& arguments) {
  std::vector<mpz_class> numbers;
  for (const std::string& text : arguments.given.at("N")) {
    numbers.push_back(parse_number(text, "N"));
    if (bits_of(numbers.back()) > max_bits) {
      throw std::invalid_argument("N: " + quote(text) + " is too large: use a number below 2^" +
                                  std::to_string(max_bits) + ", or moduli mersenne P for 2^P-1");
    }
  }
  for (const mpz_class& n : numbers) {
    const std::string status = status_of(n);
    print_result(arguments.json, {{"n", n.get_str()}, {"status", status}}, status);
  }
}

}  // namespace

Command isprime_command() {
  return {"isprime",
          "Whether N is prime: proven below 2^64, probable above",
          {{"N", Option::Count::one_or_more, "Integers below 2^65536"}},
          {"2^61-1", "561 2^127-1 --json"},
          run};
}

}  // namespace moduli::cli
