// The Chinese remainder theorem. Where the residues agree, the answer is a sum of them with fixed weights.
#include "arrays/elementwise.hpp"
#include "arrays/formulas.hpp"
#include "moduli/arrays.hpp"
#include "moduli/number_theory.hpp"

namespace moduli {
namespace {

// Here a modulus is a word, and 0 stands for 2^128.

u128 common_factor(u128 a, u128 b) {
  if (a == 0 || b == 0) return (a | b) & (0 - (a | b));
  return detail::gcd(a, b);
}

u128 quotient(u128 m, u128 divisor) { return m == divisor ? 1 : (m - divisor) / divisor + 1; }

struct Solution {
  u128 modulus = 1;
  std::vector<u128> weights;

  /// x becomes x + t (r - x), where t is 1 modulo the new part of m, and 0 modulo the old part of the rest.
  void add(u128 m) {
    const u128 shared = common_factor(modulus, m);
    const u128 own = quotient(modulus, shared);
    const auto [high, product] = m == 0 ? detail::Wide<u128>{own, 0} : detail::mul_wide(own, m);
    if (own == 0 ? m != 1 : high > (product == 0 ? 1 : 0)) {
      throw std::invalid_argument(
          "the moduli's least common multiple is above 2^128: use fewer or smaller ones");
    }
    modulus = product;
    const Modulus<u128> all = detail::modulus_of(modulus);
    const u128 t = all.mul(own, *detail::modulus_of(quotient(m, shared)).inverse(own));
    for (u128& weight : weights) weight = all.mul(weight, all.sub(1, t));
    weights.push_back(t);
  }
};

void require_agreement(const View& residues, const std::vector<AnyModulus>& moduli, const Placement& where) {
  for (std::size_t i = 0; i < moduli.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const u128 shared = common_factor(moduli[i].max() + 1, moduli[j].max() + 1);
      if (shared == 1) continue;
      const View row = residues.at(0, i);
      const std::size_t failure =
          detail::first_disagreement(row, residues.at(0, j), detail::modulus_of(shared), where);
      if (failure == detail::no_failure) continue;
      throw std::domain_error("there is no solution" +
                              (row.shape.axes() == 0 ? "" : " at " + detail::place_text(row.shape, failure)) +
                              ": residues " + std::to_string(j) + " and " + std::to_string(i) +
                              " differ modulo " + detail::modulus_text(shared - 1) +
                              ", which divides both of their moduli");
    }
  }
}

}  // namespace

void crt(const View& residues, const std::vector<AnyModulus>& moduli, const Output& out,
         const Placement& where) {
  const std::size_t count = moduli.size();
  Shape sizes = out.shape;
  sizes.insert(sizes.axes(), {count, 0});
  if (residues.shape.axes() > 1) {
    if (residues.shape[0].size != count) {
      throw std::invalid_argument("the residues have the shape " + to_string(residues.shape) +
                                  ": give a row for each of the " + std::to_string(count) + " moduli");
    }
    sizes = residues.shape;
  }
  if (residues.shape.size() != sizes.size()) {
    throw std::invalid_argument("there are " + std::to_string(residues.shape.size()) + " residues: give " +
                                std::to_string(sizes.size()) + ", one for each modulus and result");
  }
  const View rows = detail::conformed(residues, sizes);
  Solution solution;
  for (const AnyModulus m : moduli) solution.add(m.max() + 1);
  const Modulus<u128> all = detail::modulus_of(solution.modulus);

  detail::Site site(where, {&rows, &out});
  const View here = site.input(rows);
  require_agreement(here, moduli, site.placement());
  // The low bytes of each weight, so that they do not widen the words.
  View weights = solution.weights;
  weights.element = Element::holding(all.max());
  while (weights.shape.axes() < sizes.axes()) weights = weights.with_axis(0);
  sizes.erase(0);
  detail::fold(detail::Op::mul_add, here, &weights, detail::conformed(out, sizes), all, where);
}

}  // namespace moduli
