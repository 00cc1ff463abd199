// The product that the other matrix calls stand on.
#pragma once

#include "arrays/site.hpp"

namespace moduli::detail {

/// out = a b, or out - a b. Each has two axes or more, and none is empty. They are all on one device, and the
/// output's elements are apart from the others.
struct Product {
  View a;
  View b;
  View out;
  AnyModulus modulus;
  bool subtracts = false;
};

/// In blocks, with the reductions delayed.
void multiply(const Product& product, const Site& site);

namespace cpu {
void multiply(const Product& product);
}
namespace cuda {
void multiply(const Product& product, Device device, Stream stream);
}

/// The axes before the last two.
Shape batch_of(const Shape& matrices);
Shape with_matrices(Shape batch, std::size_t rows, std::size_t columns);
/// The matrix that is so many places into a batch, to which the view's own broadcasts.
View matrix_at(View matrices, const Shape& batch, std::size_t index);

void require_square(const View& a, const char* call);
void set_identity(const View& matrices, AnyModulus m, const Placement& where);

}  // namespace moduli::detail
