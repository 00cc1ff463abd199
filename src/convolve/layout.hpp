// How a product of polynomials is cut into transforms.
#pragma once

#include <optional>

#include "moduli/ntt.hpp"

namespace moduli::detail {

struct Layout {
  std::size_t longer;
  std::size_t shorter;
  std::size_t size;   ///< Of the result.
  std::size_t terms;  ///< That the transforms give. Those past `size` wrap onto the start.
  bool negates_wrapped;

  std::size_t length;  ///< Of the transforms.
  Wrap wrap;           ///< Of those.
  /// If not 0, the product is also taken modulo x^tail - 1, which gives that many more terms.
  std::size_t tail = 0;
  /// If not 0, the longer factor is cut into so many chunks, whose products overlap.
  std::size_t chunks = 0;

  /// A chunk's terms of the longer factor.
  [[nodiscard]] std::size_t step() const { return length - shorter + 1; }
  /// The room for one prime's product.
  [[nodiscard]] std::size_t row_words() const { return chunks > 0 ? chunks * step() : length + tail; }
  /// The order of the roots of unity that it needs.
  [[nodiscard]] std::size_t order() const { return wrap == Wrap::negacyclic ? 2 * length : length; }
};

/// The cheapest for sizes from 1 up. With `whole`, it has no tail and no chunks.
Layout layout_of(std::size_t size_a, std::size_t size_b, std::optional<Wrap> wrap, bool whole);

}  // namespace moduli::detail
