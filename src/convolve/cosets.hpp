// For a prime with too few roots of unity: several cosets of those that it has.
#pragma once

#include <vector>

#include "convolve/pieces.hpp"

namespace moduli::detail {

/// A row is a polynomial in y = x^run, whose coefficients are its runs. Piece i is its value at y = s^run,
/// with s shift i.
template <class T>
struct Cosets {
  Cosets() = default;
  Cosets(T prime, const Pieces& pieces);

  std::vector<T> shifts;
  std::vector<Twiddle<T>> evaluation;
  std::vector<Twiddle<T>> interpolation;
};

extern template struct Cosets<std::uint32_t>;
extern template struct Cosets<std::uint64_t>;
extern template struct Cosets<u128>;

}  // namespace moduli::detail
