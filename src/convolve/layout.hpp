// How a product of polynomials is cut into transforms.
#pragma once

#include <optional>

#include "convolve/pieces.hpp"
#include "moduli/ntt.hpp"

namespace moduli::detail {

/// One product, as a row of pieces.
struct Cut {
  std::size_t size;   ///< Of the result.
  std::size_t terms;  ///< That the transforms give. Those past `size` wrap onto the start.
  bool negates_wrapped;
  Pieces pieces;
  Wrap wrap;  ///< Of the last piece.
};

/// With chunks, `cut` is the cyclic product of the shorter factor and a window of the longer. The terms that
/// do not wrap are the result's, so the windows overlap. What is left of the longer factor's two ends is
/// joined, for one more product.
struct Layout {
  Cut cut;
  double cost;  ///< For one prime, in one value's share of a level of a transform.
  std::size_t chunks = 0;
  Cut ends = {};
};

struct Problem {
  std::size_t size_a;  ///< From 1, as is the other.
  std::size_t size_b;
  std::optional<Wrap> wrap;
  std::size_t rows = 1;
  bool on_gpu = false;
};

/// The cheapest, if there is any, for a prime with roots of unity of this power of two as their order, and so
/// many cosets of them.
std::optional<Layout> layout_of(const Problem& problem, std::size_t order = 2 * max_transform_length,
                                u128 cosets = 1);

}  // namespace moduli::detail
