#include <gmpxx.h>

#include <cmath>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/scan.hpp"

namespace moduli::cli {
namespace {

using mersenne::Status;

std::string formula(std::uint64_t p) {
  return "2^" + std::to_string(p - 1) + " (2^" + std::to_string(p) + " - 1)";
}

// That of 2^(2p - 1), which for a prime p is never just past a power of ten.
std::uint64_t digit_count(std::uint64_t p) {
  return static_cast<std::uint64_t>(static_cast<long double>(2 * p - 1) * std::log10(2.0L)) + 1;
}

std::string in_decimal(std::uint64_t p) {
  const mpz_class number = ((mpz_class(1) << p) - 1) << (p - 1);
  return number.get_str();
}

void print_perfect(const TestRecord& record, const Arguments& arguments) {
  const std::uint64_t p = record.exponent;
  const std::uint64_t digits = digit_count(p);
  Fields fields = fields_of(record);
  fields.emplace_back("formula", formula(p));
  fields.emplace_back("digits", digits);
  std::string text = formula(p) + (record.is(Status::prime) ? " is perfect: " : " is probably perfect: ") +
                     std::to_string(digits) + (digits == 1 ? " digit" : " digits");
  if (arguments.has("--digits")) {
    if (!record.is(Status::prime)) warn(text);
    text = in_decimal(p);
    if (arguments.json) fields.emplace_back("perfect", std::exchange(text, ""));
  }
  print_result(arguments.json, fields, text);
}

void run(const Arguments& arguments) {
  std::uint64_t results = 0;
  std::uint64_t composites = 0;
  run_scan(arguments, [&](const TestRecord& record) {
    ++results;
    if (record.is(Status::composite)) {
      ++composites;
    } else if (record.is(Status::partial)) {
      warn(summary(record));
    } else {
      print_perfect(record, arguments);
    }
  });
  if (results > 0 && composites == results) warn("no perfect number: 2^P-1 is composite for each exponent");
}

}  // namespace

Command perfect_command() {
  return {"perfect",
          "The even perfect numbers 2^(P-1) (2^P-1)",
          scan_options({"--digits", Option::Count::flag, "Print the numbers in full"}),
          {"2..127 --digits", "2..20000 --out results.csv"},
          run};
}

}  // namespace moduli::cli
