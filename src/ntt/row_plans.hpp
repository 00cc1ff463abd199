// Transforms along the last axis of arrays of any type and stride, with a prime for each row.
#pragma once

#include <vector>

#include "arrays/formulas.hpp"
#include "arrays/site.hpp"
#include "ntt/cache.hpp"

namespace moduli::detail {

template <class T>
class RowPlans {
 public:
  /// The primes have been checked as moduli. Making the plans checks the rest.
  RowPlans(std::size_t length, const Moduli& primes, const NttOptions& options, Stream stream);

  /// The plain cyclic transforms whose roots are powers of these, of a length that divides theirs.
  [[nodiscard]] RowPlans shortened(std::size_t length) const;

  /// They broadcast to an array of rows.
  [[nodiscard]] Moduli primes() const;

  /// `out` if a transform can work in it, or else a stand-in.
  [[nodiscard]] Output room_for(const View& out, bool has_factors, Site& site) const;

  /// `values` are at the site, and are a room or the start of one's rows. The input and the factors broadcast
  /// to them.
  void run(NttWork work, const View& input, const View& values, const View* factors, const Site& site) const;

  /// The same into any output.
  void run_into(NttWork work, const View& input, const View& out, const View* factors, Site& site) const;

 private:
  Shape places_;  // Of the primes. Its strides count plans.
  u128 bound_;
  std::vector<T> primes_;
  std::vector<std::shared_ptr<const NttPlan<T>>> plans_;
};

extern template class RowPlans<std::uint32_t>;
extern template class RowPlans<std::uint64_t>;
extern template class RowPlans<u128>;

/// Throws unless both have rows, of one length.
void require_same_rows(const Shape& a, const Shape& b);

}  // namespace moduli::detail
