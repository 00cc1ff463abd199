// The primes through which a product goes when its own modulus lacks the transforms.
#pragma once

#include "arrays/mixed_radix.hpp"
#include "convolve/product.hpp"

namespace moduli::detail {

class PrimeSet {
 public:
  /// The quickest that tells apart all sums of so many products, of operands with at most these magnitudes.
  static const PrimeSet& holding(std::size_t products, u128 largest_a, u128 largest_b, bool is_signed);

  PrimeSet(std::vector<u128> primes, bool is_signed);

  [[nodiscard]] const MixedRadix& radix() const { return radix_; }
  [[nodiscard]] std::span<const u128> primes() const { return radix_.moduli(); }

  /// In place.
  void to_digits(const Residues<std::uint64_t>& residues, std::size_t rows, std::size_t count,
                 const Site& site) const;

  /// A sink that writes the terms modulo m.
  class Reducer {
   public:
    Reducer(const PrimeSet& set, AnyModulus m, const Site& site);
    void operator()(const Residues<std::uint64_t>& residues, const Terms& out) const;

   private:
    const PrimeSet& set_;
    AnyModulus m_;
    const Site& site_;
    Recombination recombination_;
  };

 private:
  [[nodiscard]] View view_of(const Residues<std::uint64_t>& residues, std::size_t rows, std::size_t count,
                             const Site& site) const;

  MixedRadix radix_;
  Recombination recombination_{};  // With no primes, if there are too many for it.
};

}  // namespace moduli::detail
