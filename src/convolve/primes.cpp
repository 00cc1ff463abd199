#include "convolve/primes.hpp"

#include <array>
#include <atomic>

#include "moduli/number_theory.hpp"
#include "moduli/runtime.hpp"

namespace moduli::detail {
namespace {

using std::size_t, std::uint64_t;

void recombine(const Recombination& recombination, const Residues<uint64_t>& residues, const Terms& out,
               const Site& site) {
  if constexpr (MODULI_CUDA) {
    if (site.is_gpu()) return cuda::recombine(recombination, residues, out, site.device(), site.stream());
  }
  for (size_t row = 0; row < out.rows; ++row) {
    auto* const words = reinterpret_cast<uint64_t*>(out.rows_from(row, 1).data);
    MODULI_DISPATCH(isa(),
                    recombine(recombination, residues.row(0, row), residues.prime_pitch, out.count, words));
  }
}

}  // namespace

const PrimeSet& PrimeSet::holding(size_t products, u128 largest_a, u128 largest_b, bool is_signed) {
  // One more bit covers how far the primes fall short of their power of two.
  const int bits = bit_length(largest_a | 1) + bit_length(largest_b | 1) +
                   static_cast<int>(std::bit_width(products - 1)) + (is_signed ? 2 : 1);
  // All suit IFMA and doubles; the smaller, the lazier their butterflies. One at a time takes the next size.
  constexpr std::array sizes{45, 47, 50};
  const int count = (bits + sizes.back() - 1) / sizes.back();
  const auto size_of = [&](int prime, int steps) { return sizes.at((steps + prime) / count); };
  int steps = 0;
  for (int held = count * sizes[0]; held < bits; ++steps)
    held += sizes.at(steps / count + 1) - sizes.at(steps / count);

  static std::atomic<const PrimeSet*> made[most_primes + 1][2 * most_primes + 1][2];
  std::atomic<const PrimeSet*>& slot = made[count][steps][is_signed ? 1 : 0];
  if (slot == nullptr) {
    std::vector<u128> primes;
    for (int i = 0; i < count; ++i)
      primes.push_back(ntt_primes(size_of(i, steps), max_transform_length, i + 1).back());
    auto set = std::make_unique<const PrimeSet>(std::move(primes), is_signed);
    if (const PrimeSet* none = nullptr; slot.compare_exchange_strong(none, set.get())) return *set.release();
  }
  return *slot;
}

PrimeSet::PrimeSet(std::vector<u128> primes, bool is_signed) : radix_(std::move(primes), is_signed) {
  const int count = static_cast<int>(radix_.moduli().size());
  if (count > Combination::most_terms) return;
  recombination_.primes = count;
  recombination_.is_centred = is_signed;
  for (int i = 0; i < count; ++i) {
    Combination& digit = recombination_.digits[i];
    digit.modulus = static_cast<uint64_t>(radix_.moduli()[i]);
    for (int k = 0; k <= i; ++k) digit.set(k, static_cast<uint64_t>(radix_.factors(i)[k]));
    digit.set(Combination::most_terms, static_cast<uint64_t>(radix_.addend(i)));
  }
}

View PrimeSet::view_of(const Residues<uint64_t>& residues, size_t rows, size_t count,
                       const Site& site) const {
  View all = residues.terms(rows, count).view(site.is_gpu());
  all.shape.insert(2,
                   {primes().size(), static_cast<std::ptrdiff_t>(residues.prime_pitch * sizeof(uint64_t))});
  return all;
}

void PrimeSet::to_digits(const Residues<uint64_t>& residues, size_t rows, size_t count,
                         const Site& site) const {
  if (recombination_.primes > 0)
    return recombine(recombination_, residues, residues.terms(rows, count), site);
  radix_.to_digits(view_of(residues, rows, count, site), site.placement());
}

PrimeSet::Reducer::Reducer(const PrimeSet& set, AnyModulus m, const Site& site)
    : set_(set), m_(m), site_(site), recombination_(set.recombination_) {
  recombination_.evaluates = m.max() < Combination::largest_modulus;
  if (!recombination_.evaluates) return;
  Combination& result = recombination_.result;
  result.modulus = static_cast<uint64_t>(m.max() + 1);
  const Modulus modulus(result.modulus);
  uint64_t weight = modulus.reduce(1);
  uint64_t excess = 0;
  for (int i = 0; i < recombination_.primes; ++i) {
    result.set(i, weight);
    excess = modulus.mul_add(weight, static_cast<uint64_t>(set.radix_.excess(i)), excess);
    weight = modulus.mul(weight, static_cast<uint64_t>(set.primes()[i]));
  }
  result.set(Combination::most_terms, modulus.neg(excess));
}

void PrimeSet::Reducer::operator()(const Residues<uint64_t>& residues, const Terms& out) const {
  if (!recombination_.evaluates) {
    set_.to_digits(residues, out.rows, out.count, site_);
    set_.radix_.evaluate(set_.view_of(residues, out.rows, out.count, site_), out.view(site_.is_gpu()),
                         m_.in_words<u128>(), site_.placement());
  } else if (out.has_words() && out.element.bytes == 8) {
    recombine(recombination_, residues, out, site_);
  } else {
    recombine(recombination_, residues, residues.terms(out.rows, out.count), site_);
    store(residues.terms(out.rows, out.count), out, site_);
  }
}

}  // namespace moduli::detail
