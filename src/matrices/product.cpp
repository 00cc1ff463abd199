// matmul and matpow: check the shapes, then choose between blocks and plain sums of products.
#include "matrices/product.hpp"

#include <array>

#include "arrays/elementwise.hpp"
#include "arrays/formulas.hpp"
#include "moduli/arrays.hpp"
#include "moduli/core.hpp"
#include "moduli/matrices.hpp"
#include "platform/threads.hpp"

namespace moduli {
namespace detail {
namespace {

/// Below this, splitting the operands into limbs costs more than it saves.
bool is_worth_blocks(const View& a, const View& b) {
  const std::size_t rows = a.shape[-2].size;
  const std::size_t depth = a.shape[-1].size;
  const std::size_t columns = b.shape[-1].size;
  return std::min({rows, depth, columns}) >= 6 && u128{rows} * depth * columns >= 1000;
}

/// Each has two axes or more, and the moduli have been checked.
void multiply_matrices(const View& a, const View& b, const View& out, const Moduli& m,
                       const Placement& where) {
  if (!is_worth_blocks(a, b) || m.view.shape[-1].size != 1 || m.view.shape[-2].size != 1) {
    const View columns = b.swapped(-1, -2).with_axis(2);
    Moduli moduli = m;
    moduli.view = m.view.with_axis(0);
    return fold(Op::mul_add, a.with_axis(1), &columns, out.with_axis(0), moduli, where);
  }
  Site site(where, {&a, &b, &out, &m.view});
  if (out.shape.size() == 0) return;
  const View left = site.input(a);
  const View right = site.input(b);
  const View result = site.output(out, !overlap(a, out) && !overlap(b, out) && !overlap(m.view, out));
  if (m.view.is_number()) {
    multiply({left, right, result, modulus_of(m.view.number)}, site);
  } else {
    const Shape batch = batch_of(out.shape);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const u128 word = element_at(m.view, with_matrices(batch, 1, 1), i, where.stream);
      multiply({matrix_at(left, batch, i), matrix_at(right, batch, i), matrix_at(result, batch, i),
                modulus_of(word)},
               site);
    }
  }
  site.finish();
}

}  // namespace

void multiply(const Product& product, const Site& site) {
  if constexpr (MODULI_CUDA) {
    if (site.is_gpu()) return cuda::multiply(product, site.device(), site.stream());
  }
  cpu::multiply(product);
}

Shape batch_of(const Shape& matrices) {
  Shape batch;
  for (int axis = 0; axis < matrices.axes() - 2; ++axis) batch.append(matrices[axis]);
  return batch;
}

Shape with_matrices(Shape batch, std::size_t rows, std::size_t columns) {
  batch.append({rows, 0});
  batch.append({columns, 0});
  return batch;
}

View matrix_at(View matrices, const Shape& batch, std::size_t index) {
  for (int axis = -1; matrices.shape.axes() > 2; index /= batch[axis--].size) {
    matrices = matrices.at(-3, matrices.shape[-3].size == 1 ? 0 : index % batch[axis].size);
  }
  return matrices;
}

void require_square(const View& a, const char* call) {
  if (a.shape.axes() >= 2 && a.shape[-1].size == a.shape[-2].size) return;
  throw std::invalid_argument(std::string(call) + " needs square matrices, and the shape is " +
                              to_string(a.shape) + ": give the last two axes one size");
}

void set_identity(const View& matrices, AnyModulus m, const Placement& where) {
  if (matrices.shape.size() == 0) return;
  View diagonal = matrices.at(-1, 0);
  diagonal.shape.at(-1).stride += matrices.shape[-1].stride;
  mod(0, Output(matrices), m, where);
  mod(1, Output(diagonal), m, where);
}

}  // namespace detail

Shape matmul_shape(const Shape& a, const Shape& b) {
  if (a.axes() == 0 || b.axes() == 0) {
    throw std::invalid_argument("matmul takes vectors and matrices: use mulmod for a product with a number");
  }
  const std::size_t depth = b[b.axes() == 1 ? -1 : -2].size;
  if (a[-1].size != depth) {
    throw std::invalid_argument("the shapes " + to_string(a) + " and " + to_string(b) +
                                " do not multiply: the first has " + std::to_string(a[-1].size) +
                                " columns, so give the second as many rows");
  }
  Shape result = broadcast(detail::batch_of(a), detail::batch_of(b));
  if (a.axes() > 1) result.append({a[-2].size, 0});
  if (b.axes() > 1) result.append({b[-1].size, 0});
  return result;
}

void matmul(const View& a, const View& b, const Output& out, const Moduli& m, const Placement& where) {
  View result = detail::conformed(out, matmul_shape(a.shape, b.shape));
  Moduli moduli = checked(m, where.stream);
  detail::require_output(result, *moduli.bound);
  detail::require_broadcast(moduli.view, result.shape);
  for (View* view : {&result, &moduli.view}) {
    if (b.shape.axes() == 1) *view = view->with_axis(0);
    if (a.shape.axes() == 1) *view = view->with_axis(1);
  }
  detail::multiply_matrices(a.shape.axes() == 1 ? a.with_axis(1) : a,
                            b.shape.axes() == 1 ? b.with_axis(0) : b, result, moduli, where);
}

void matpow(const View& a, AnyInteger e, const Output& out, AnyModulus m, const Placement& where) {
  const auto [high, low] = detail::halves(e.magnitude());
  matpow(a, LongExponent{std::array{low, high}, e.is_negative()}, out, m, where);
}

void matpow(const View& a, LongExponent e, const Output& out, AnyModulus m, const Placement& where) {
  detail::require_square(a, "matpow");
  const View target = detail::conformed(out, a.shape);
  detail::require_output(target, m.max());
  detail::Site site(where, {&a, &out});
  const Placement here = site.placement();
  const auto room = [&] { return site.temporary(a.shape, Element::holding(m.max())); };
  const Output base = room();
  std::array<Output, 2> turns = {room(), room()};
  const auto times = [&](const View& factor) {
    detail::poll();
    matmul(turns[0], factor, turns[1], m, here);
    std::swap(turns[0], turns[1]);
  };

  std::size_t bits = 64 * e.limbs.size();
  const auto is_set = [&](std::size_t bit) { return (e.limbs[bit / 64] >> bit % 64 & 1) != 0; };
  while (bits > 0 && !is_set(bits - 1)) --bits;
  if (bits == 0) {
    detail::set_identity(turns[0], m, here);
  } else {
    if (e.negative && !is_prime(m.max() + 1)) {
      throw std::invalid_argument(
          "a negative power of a matrix needs a prime modulus: use one, or give the inverse");
    }
    e.negative ? matinv(a, base, m, here) : mod(a, base, m, here);
    detail::copy(base, turns[0], here);
    for (std::size_t bit = bits - 1; bit-- > 0;) {
      times(turns[0]);
      if (is_set(bit)) times(base);
    }
  }
  detail::copy(turns[0], target, here);
}

}  // namespace moduli
