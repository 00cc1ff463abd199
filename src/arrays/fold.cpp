// Sums and products along axes.
#include <array>

#include "arrays/elementwise.hpp"
#include "moduli/arrays.hpp"

namespace moduli {
namespace detail {
namespace {

/// The arrays are at the site, and the output overlaps no other.
void fold_at(Site& site, Op op, const View& a, const View* b, const View& out, const Moduli& m) {
  const Shape all = broadcast(b != nullptr ? broadcast(a.shape, b->shape) : a.shape, out.shape);
  Shape terms = all;
  for (int axis = -all.axes(); axis < 0; ++axis) {
    if (out.shape[axis].size != 1) terms.at(axis).size = 1;
  }
  FoldJob job{};
  MapJob& outputs = job.outputs;
  outputs.op = op;
  outputs.bound = *m.bound;
  lay_out(terms, AxisOrder(terms, &a), std::array{&a, b}, job.terms,
          std::array{&job.along[0], &job.along[1]});
  const auto lay_out_outputs = [&](const View& results) {
    lay_out(out.shape, AxisOrder(out.shape, b != nullptr ? &out : &a),
            std::array<const View*, 5>{&a, b, nullptr, &m.view, &results}, outputs.space,
            std::array{&outputs.operands[0], &outputs.operands[1], &outputs.operands[2], &outputs.moduli,
                       &outputs.out});
  };
  const auto run = [&] {
    if constexpr (MODULI_CUDA) {
      if (site.is_gpu()) return cuda::fold(job, site.device(), site.stream());
    }
    cpu::fold(job);
  };

  lay_out_outputs(out);
  job.parts = cpu::parts_for(job);
  if constexpr (MODULI_CUDA) {
    if (site.is_gpu()) job.parts = cuda::parts_for(job);
  }
  if (job.parts == 1) return run();
  // Too few outputs to share out, so each part of the terms is folded apart, and then the parts are.
  Shape sizes = out.shape;
  sizes.insert(sizes.axes(), {job.parts, 0});
  const View partial = site.temporary(sizes, Element::holding(*m.bound));
  job.part_stride = partial.shape[0].stride;
  lay_out_outputs(partial.at(0, 0));
  run();
  fold_at(site, op == Op::mul ? Op::mul : Op::add, partial, nullptr, out, m);
}

u128 fold_all(Op op, const View& a, AnyModulus m, const Placement& where) {
  u128 result = 0;
  fold(op, a, nullptr, {&result, Element::holding(m.max()), false, {}}, m, where);
  return result;
}

}  // namespace

void fold(Op op, const View& a, const View* b, const View& out, const Moduli& m, const Placement& where) {
  Moduli moduli = checked(m, where.stream);
  require_output(out, *moduli.bound);
  require_broadcast(moduli.view, out.shape);
  const Shape sizes = b != nullptr ? broadcast(a.shape, b->shape) : a.shape;
  for (int axis = -out.shape.axes(); axis < 0; ++axis) {
    if (out.shape[axis].size == 1 || sizes[axis].size == 1 || out.shape[axis].size == sizes[axis].size)
      continue;
    throw std::invalid_argument("an array of shape " + to_string(sizes) + " does not fold to the shape " +
                                to_string(out.shape) +
                                ": give each of the output's axes the same size, or 1");
  }
  Site site(where, {&a, b, &out, &moduli.view});
  if (out.shape.size() == 0) return;
  if (sizes.size() == 0) return mod(op == Op::mul ? 1 : 0, Output(out), moduli, where);
  const bool apart = !overlap(a, out) && !overlap(moduli.view, out) && (b == nullptr || !overlap(*b, out));
  moduli.view = site.input(moduli.view);
  const std::optional<View> second = b != nullptr ? std::optional(site.input(*b)) : std::nullopt;
  fold_at(site, op, site.input(a), second ? &*second : nullptr, site.output(out, apart), moduli);
  site.finish();
}

}  // namespace detail

void sum(const View& a, const Output& out, const Moduli& m, const Placement& where) {
  detail::fold(detail::Op::add, a, nullptr, out, m, where);
}

void prod(const View& a, const Output& out, const Moduli& m, const Placement& where) {
  detail::fold(detail::Op::mul, a, nullptr, out, m, where);
}

u128 sum(const View& a, AnyModulus m, const Placement& where) {
  return detail::fold_all(detail::Op::add, a, m, where);
}

u128 prod(const View& a, AnyModulus m, const Placement& where) {
  return detail::fold_all(detail::Op::mul, a, m, where);
}

}  // namespace moduli
