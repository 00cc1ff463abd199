// From one base to another.
#include "arrays/mixed_radix.hpp"
#include "arrays/site.hpp"
#include "moduli/arrays.hpp"
#include "moduli/number_theory.hpp"
#include "moduli/rns.hpp"
#include "moduli/runtime.hpp"
#include "platform/threads.hpp"

namespace moduli::rns {
namespace {

using detail::Site;
using std::size_t;

u128 largest_residue(std::span<const u128> moduli) {
  return moduli.empty() ? 0 : std::ranges::max(moduli) - 1;
}

/// Calls work(input, output, site) on the whole or, on the CPU, on columns that stay in the cache.
template <class Work>
void between_bases(const View& a, std::span<const u128> from, std::span<const u128> to, const View& out,
                   const Placement& where, const Work& work) {
  if (a.shape.axes() < 2 || a.shape[-2].size != from.size() || from.empty()) {
    throw std::invalid_argument("the residues have the shape " + to_string(a.shape) +
                                ": give a row for each of the " + std::to_string(from.size()) +
                                " moduli, and at least one");
  }
  Shape sizes = a.shape;
  sizes.at(-2).size = to.size();
  const View target = detail::conformed(out, sizes);
  detail::require_output(target, largest_residue(to));
  Site site(where, {&a, &out});
  if (sizes.size() == 0) return;
  const View given = site.input(a);
  const View result = site.output(target, !detail::overlap(a, target));
  const size_t columns = sizes[-1].size;
  const size_t share = site.is_gpu() ? columns : std::max<size_t>(32768 / (a.shape.size() / columns), 2048);
  detail::parallel_for(
      (columns + share - 1) / share, site.is_gpu() ? 1 : threads(), [&](size_t part, int /*worker*/) {
        const size_t count = std::min(share, columns - part * share);
        Site own(site.device(), site.stream());
        work(given.slice(-1, part * share, count), result.slice(-1, part * share, count), own);
      });
  site.finish();
}

/// The product of all but one of the moduli, modulo m.
u128 cofactor(std::span<const u128> moduli, size_t left_out, const Modulus<u128>& m) {
  u128 product = m.reduce(1);
  for (size_t i = 0; i < moduli.size(); ++i) product = i == left_out ? product : m.mul(product, moduli[i]);
  return product;
}

}  // namespace

void convert_base(const View& a, const Base& from, const Base& to, const Output& out, Conversion conversion,
                  const Placement& where) {
  const std::vector<u128>& q = from.moduli();
  const detail::MixedRadix radix(q, conversion == Conversion::centred);
  const bool fast = conversion == Conversion::fast;
  std::vector<u128> scales(q.size(), 1);
  std::vector<u128> weights;
  for (size_t i = 0; fast && i < q.size(); ++i) {
    scales[i] = Modulus(q[i]).pow(cofactor(q, i, Modulus(q[i])), -1);
    for (const u128 p : to.moduli()) weights.push_back(cofactor(q, i, Modulus(p)));
  }
  between_bases(a, q, to.moduli(), out, where, [&](const View& given, const View& result, Site& site) {
    const Placement here = site.placement();
    Shape sizes = given.shape;
    sizes.erase(-2);
    sizes.insert(sizes.axes(), {q.size(), 0});
    const View digits = site.temporary(sizes, Element::holding(largest_residue(q)));
    for (size_t i = 0; i < q.size(); ++i)
      mulmod(given.at(-2, i), scales[i], Output(digits.at(0, i)), q[i], here);
    if (!fast) radix.to_digits(digits, here);
    for (size_t j = 0; j < to.moduli().size(); ++j) {
      const Output row(result.at(-2, j));
      const u128 p = to.moduli()[j];
      if (!fast) radix.evaluate(digits, row, Modulus(p), here);
      for (size_t i = 0; fast && i < q.size(); ++i)
        mul_add(digits.at(0, i), weights[i * to.moduli().size() + j], i == 0 ? View(0) : View(row), row, p,
                here);
    }
  });
}

void rescale(const View& a, const Base& base, const Output& out, const Placement& where) {
  const std::span<const u128> q = base.moduli();
  const std::span kept = q.first(std::max<size_t>(q.size(), 1) - 1);
  std::vector<u128> inverses;
  for (const u128 m : kept) {
    const Optional<u128> inverse = Modulus(m).inverse(q.back());
    if (!inverse)
      throw std::invalid_argument("the modulus " + to_string(m) +
                                  " shares a factor with the last: use coprime moduli");
    inverses.push_back(*inverse);
  }
  // With h half of the last modulus, x + h less its remainder divides exactly.
  between_bases(a, q, kept, out, where, [&](const View& given, const View& result, Site& site) {
    const Placement here = site.placement();
    const View last = given.at(-2, kept.size());
    const Output remainder = site.temporary(last.shape, Element::holding(q.back() - 1));
    addmod(last, q.back() / 2, remainder, q.back(), here);
    for (size_t i = 0; i < kept.size(); ++i) {
      const Output row(result.at(-2, i));
      submod(given.at(-2, i), remainder, row, q[i], here);
      mul_add(row, inverses[i], moduli::mulmod(q.back() / 2, inverses[i], q[i]), row, q[i], here);
    }
  });
}

}  // namespace moduli::rns
