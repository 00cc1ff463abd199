// The commands mulmod, powmod and invmod.
#include <stdexcept>

#include "cli/command.hpp"
#include "cli/number.hpp"
#include "cli/output.hpp"
#include "moduli/number_theory.hpp"

namespace moduli::cli {
namespace {

Option operand(const std::string& name) { return {name, Option::Count::required, "An integer of any size"}; }
Option modulus_option() { return {"M", Option::Count::required, "The modulus, from 1 to 2^128"}; }

class Operation {
 public:
  explicit Operation(const Arguments& arguments)
      : arguments_(arguments), modulus_(parse_modulus(arguments.text("M"), "the modulus M")) {}

  [[nodiscard]] Residue<u128> operand(const std::string& name) const {
    return modulus_.residue(reduce(parse_number(arguments_.text(name), name), modulus_));
  }

  [[nodiscard]] Residue<u128> inverse_of_a() const {
    const Residue<u128> a = operand("A");
    if (const auto inverse = a.inverse()) return *inverse;
    const mpz_class m = to_mpz(modulus_);
    const mpz_class shared = gcd(mpz_class(to_string(a.value())), m);
    throw std::domain_error(quote(arguments_.text("A")) + " has no inverse modulo " + m.get_str() +
                            ", since both are multiples of " + shared.get_str() +
                            ": use a number that shares no factor with the modulus");
  }

  void print(const Residue<u128>& result) const {
    const std::string text = to_string(result.value());
    print_result(arguments_.json, {{"result", text}, {"modulus", to_mpz(modulus_).get_str()}}, text);
  }

 private:
  const Arguments& arguments_;
  Modulus<u128> modulus_;
};

void run_mulmod(const Arguments& arguments) {
  const Operation operation(arguments);
  const Residue<u128> a = operation.operand("A");
  operation.print(a * operation.operand("B"));
}

void run_powmod(const Arguments& arguments) {
  const Operation operation(arguments);
  const mpz_class exponent = parse_number(arguments.text("E"), "E");
  const Residue<u128> base = exponent < 0 ? operation.inverse_of_a() : operation.operand("A");
  Residue<u128> power = base.pow(0);
  for (auto limb = static_cast<mp_size_t>(mpz_size(exponent.get_mpz_t())); limb-- > 0;) {
    power = power.pow(u128{1} << GMP_NUMB_BITS) * base.pow(mpz_getlimbn(exponent.get_mpz_t(), limb));
  }
  operation.print(power);
}

void run_invmod(const Arguments& arguments) {
  const Operation operation(arguments);
  operation.print(operation.inverse_of_a());
}

}  // namespace

Command mulmod_command() {
  return {"mulmod",
          "A times B modulo M",
          {operand("A"), operand("B"), modulus_option()},
          {"0x0123456789ABCDEF -5 2^61-1"},
          run_mulmod};
}

Command powmod_command() {
  return {"powmod",
          "A to the power E modulo M",
          {operand("A"), operand("E"), modulus_option()},
          {"3 10^100 2^64-2^32+1", "3 -2 17"},
          run_powmod};
}

Command invmod_command() {
  return {"invmod", "The inverse of A modulo M", {operand("A"), modulus_option()}, {"3 2^128"}, run_invmod};
}

}  // namespace moduli::cli
