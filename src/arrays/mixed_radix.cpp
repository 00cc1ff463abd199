#include "arrays/mixed_radix.hpp"

#include "moduli/arrays.hpp"
#include "moduli/number_theory.hpp"

namespace moduli::detail {

MixedRadix::MixedRadix(std::vector<u128> moduli, bool centred)
    : moduli_(std::move(moduli)), centred_(centred) {
  for (std::size_t i = 0; i < moduli_.size(); ++i) {
    const Modulus q(moduli_[i]);
    if (centred && moduli_[i] % 2 == 0) {
      throw std::invalid_argument("the modulus " + to_string(moduli_[i]) +
                                  " is even: use odd ones for centred numbers");
    }
    std::vector<u128> row;
    u128 weight = 1;
    for (std::size_t k = 0; k < i; weight = q.mul(weight, moduli_[k++])) row.push_back(q.neg(weight));
    row.push_back(1);
    const Optional<u128> inverse = q.inverse(weight);
    if (!inverse) {
      throw std::invalid_argument("the modulus " + to_string(moduli_[i]) +
                                  " shares a factor with an earlier one: use coprime moduli");
    }
    for (u128& factor : row) factor = q.mul(factor, *inverse);
    // Centring adds (Q - 1) / 2, whose digits and residues are all (q - 1) / 2.
    addends_.push_back(q.mul(excess(i), *inverse));
    factors_.push_back(std::move(row));
  }
}

void MixedRadix::to_digits(const View& rows, const Placement& where) const {
  for (std::size_t i = centred_ ? 0 : 1; i < moduli_.size(); ++i) {
    const Output digit(rows.at(0, i));
    mul_add(digit, factors_[i][i], addends_[i], digit, moduli_[i], where);
    for (std::size_t k = 0; k < i; ++k)
      mul_add(rows.at(0, k), factors_[i][k], digit, digit, moduli_[i], where);
  }
}

void MixedRadix::evaluate(const View& digits, const Output& out, const Modulus<u128>& m,
                          const Placement& where) const {
  u128 constant = 0;
  for (std::size_t i = moduli_.size(); centred_ && i-- > 0;)
    constant = m.sub(m.mul(constant, moduli_[i]), excess(i));
  addmod(digits.at(0, 0), constant, out, m, where);
  u128 weight = 1;
  for (std::size_t i = 1; i < moduli_.size(); ++i) {
    weight = m.mul(weight, moduli_[i - 1]);
    mul_add(digits.at(0, i), weight, out, out, m, where);
  }
}

}  // namespace moduli::detail
