// Garner's method on arrays: from residues modulo q0, q1, ... to the digits of d0 + q0 (d1 + q1 (...)).
#pragma once

#include <vector>

#include "moduli/view.hpp"

namespace moduli::detail {

class MixedRadix {
 public:
  /// The moduli share no factor. With Q their product, the numbers are those from 0 to Q - 1 or, if centred,
  /// those nearest 0. Centring needs odd moduli.
  MixedRadix(std::vector<u128> moduli, bool centred);

  [[nodiscard]] const std::vector<u128>& moduli() const { return moduli_; }
  /// What digit i is held above its value.
  [[nodiscard]] u128 excess(std::size_t i) const { return centred_ ? moduli_[i] / 2 : 0; }
  /// Digit i is the sum of factors(i)[i] times its residue, factors(i)[k] times each earlier digit, and
  /// addend(i).
  [[nodiscard]] const std::vector<u128>& factors(std::size_t i) const { return factors_[i]; }
  [[nodiscard]] u128 addend(std::size_t i) const { return addends_[i]; }

  /// In place, on rows of reduced residues along the first axis.
  void to_digits(const View& rows, const Placement& where) const;
  /// The numbers with those digits, modulo m.
  void evaluate(const View& digits, const Output& out, const Modulus<u128>& m, const Placement& where) const;

 private:
  std::vector<u128> moduli_;
  bool centred_;
  std::vector<std::vector<u128>> factors_;
  std::vector<u128> addends_;
};

}  // namespace moduli::detail
