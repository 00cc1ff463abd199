#include <stdexcept>

#include "cli/command.hpp"
#include "cli/number.hpp"
#include "cli/output.hpp"
#include "moduli/number_theory.hpp"

namespace moduli::cli {
namespace {

std::size_t bits_of(const mpz_class& n) { return mpz_sizeinbase(n.get_mpz_t(), 2); }

std::string status_of(const mpz_class& n) {
  if (n < 2) return "not-prime";
  if (!is_probable_prime({mpz_limbs_read(n.get_mpz_t()), mpz_size(n.get_mpz_t())})) return "composite";
  return bits_of(n) <= 64 ? "prime" : "probable-prime";
}

void run(const Arguments& arguments) {
  std::vector<mpz_class> numbers;
  for (const std::string& text : arguments.given.at("N")) {
    numbers.push_back(parse_number(text, "N"));
    if (bits_of(numbers.back()) > max_prime_bits) {
      throw std::invalid_argument("N: " + quote(text) + " is too large: use a number below 2^" +
                                  std::to_string(max_prime_bits) + ", or moduli mersenne P for 2^P-1");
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
