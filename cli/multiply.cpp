// The commands multiply and square.
#include <filesystem>
#include <stdexcept>

#include "cli/command.hpp"
#include "cli/number.hpp"
#include "cli/number_file.hpp"
#include "moduli/integers.hpp"

namespace moduli::cli {
namespace {

// A number goes before a file of that name, so that no result depends on what the folder holds.
mpz_class read_operand(const std::string& text) {
  if (text == "-") return read_one_number(text);
  try {
    return parse_number(text, "an operand");
  } catch (const std::invalid_argument& not_a_number) {
    std::error_code error;
    if (!std::filesystem::exists(text, error)) {
      throw std::invalid_argument(std::string(not_a_number.what()) +
                                  ". No file of that name was found either");
    }
  }
  return read_one_number(text);
}

std::span<const std::uint64_t> limbs_of(const mpz_class& x) {
  return {mpz_limbs_read(x.get_mpz_t()), mpz_size(x.get_mpz_t())};
}

void print_product(const Arguments& arguments, const std::string& first, const std::string& second) {
  const mpz_class product =
      product_of(first, second, read_operand, [&](const mpz_class& a, const mpz_class& b) {
        const std::vector<std::uint64_t> limbs =
            multiply(limbs_of(a), limbs_of(b), arguments.device_or_cpu());
        mpz_class result;
        mpz_import(result.get_mpz_t(), limbs.size(), -1, sizeof(std::uint64_t), 0, 0, limbs.data());
        if (sgn(a) != sgn(b)) result = -result;
        return result;
      });
  const std::string text = product.get_str();
  print_result(arguments.json, {{"result", text}}, text);
}

void run_multiply(const Arguments& arguments) {
  print_product(arguments, arguments.text("A"), arguments.text("B"));
}

void run_square(const Arguments& arguments) {
  print_product(arguments, arguments.text("A"), arguments.text("A"));
}

Option operand(const std::string& name) {
  return {name, Option::Count::required, "An integer, a file that holds one, or - for standard input"};
}

}  // namespace

Command multiply_command() {
  return {"multiply",
          "The exact product of two large integers",
          {operand("A"), operand("B")},
          {"2^521-1 3^1000", "a.txt -"},
          run_multiply};
}

Command square_command() {
  return {
      "square", "The exact square of a large integer", {operand("A")}, {"2^86243-1", "a.txt"}, run_square};
}

}  // namespace moduli::cli
