// Polynomials in a residue number system. The last axis is a polynomial's coefficients, the one before it has
// a row for each modulus of the base, and any others are a batch. An output may be flat, and may overlap the
// input.
#pragma once

#include <vector>

#include "moduli/ntt.hpp"

namespace moduli::rns {

/// Moduli below 2^128 that share no factor. Q is their product.
class Base {
 public:
  template <std::ranges::range R>
  Base(const R& moduli) {
    for (const auto m : moduli) moduli_.push_back(detail::checked_modulus<u128>(m));
  }
  Base(std::initializer_list<Natural<u128>> moduli) : Base(std::vector<u128>(moduli.begin(), moduli.end())) {}

  [[nodiscard]] const std::vector<u128>& moduli() const { return moduli_; }

 private:
  std::vector<u128> moduli_;
};

enum class Conversion {
  exact,    ///< Of the number from 0 to Q - 1.
  centred,  ///< Of the number nearest 0. The moduli are odd.
  fast      ///< Of the number plus u Q, with u below the count of moduli: Bajard, Eynard, Hasan and Zucca's.
};

/// The same numbers' residues in another base, whose moduli may share factors.
void convert_base(const View& a, const Base& from, const Base& to, const Output& out,
                  Conversion conversion = Conversion::exact, const Placement& where = {});

/// Divides by the last modulus, rounding to the nearest with halves up. The output lacks that modulus' row.
void rescale(const View& a, const Base& base, const Output& out, const Placement& where = {});

/// a(x) becomes a(x^g) modulo x^n + 1, for an odd g and a power of two n. With an order, both are negacyclic
/// transforms in that order. The moduli broadcast to the axes before the last.
void automorphism(const View& a, AnyInteger g, const Output& out, const Moduli& moduli,
                  std::optional<Order> transformed = std::nullopt, const Placement& where = {});

}  // namespace moduli::rns
