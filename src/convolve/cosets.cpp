#include "convolve/cosets.hpp"

#include <algorithm>

#include "moduli/matrices.hpp"

namespace moduli::detail {

template <class T>
Cosets<T>::Cosets(T prime, const Pieces& pieces) {
  const Modulus<T> p(prime);
  const std::size_t count = pieces.words / pieces.run;
  std::vector<T> points;
  std::vector<T> powers;
  for (T shift = 1; points.size() < count; ++shift) {
    const T point = p.pow(shift, pieces.run);
    if (std::ranges::find(points, point) != points.end()) continue;
    shifts.push_back(shift);
    points.push_back(point);
    for (std::size_t k = 0; k < count; ++k) powers.push_back(p.pow(point, k));
  }
  const MontgomeryArithmetic<ScalarLanes<T>> field(prime);
  const auto prepared = [&] {
    std::vector<Twiddle<T>> matrix(std::size_t{Pieces::most_cosets} * Pieces::most_cosets);
    for (std::size_t i = 0; i < powers.size(); ++i)
      matrix[i / count * Pieces::most_cosets + i % count] = field.prepare(powers[i]);
    return matrix;
  };
  evaluation = prepared();
  matinv(shaped(powers, {count, count}), powers, p);
  interpolation = prepared();
}

template struct Cosets<std::uint32_t>;
template struct Cosets<std::uint64_t>;
template struct Cosets<u128>;

}  // namespace moduli::detail
