// The elementwise calls: check the arguments, lay out the arrays, then hand the job to a back end.
#include "arrays/elementwise.hpp"

#include <array>
#include <cstdlib>

#include "arrays/formulas.hpp"
#include "moduli/arrays.hpp"
#include "moduli/number_theory.hpp"

namespace moduli {
namespace detail {
namespace {

using Operands = std::array<const View*, 3>;

std::string element_text(const View& view, const Shape& sizes, std::size_t index, Stream stream) {
  const u128 bits = element_at(view, sizes, index, stream);
  return view.element.is_signed ? to_string(static_cast<i128>(bits)) : to_string(bits);
}

[[noreturn]] void refuse_element(Op op, const View& a, const Moduli& m, const Shape& sizes, std::size_t index,
                                 Stream stream) {
  const u128 modulus = element_at(m.view, sizes, index, stream);
  const std::string place = sizes.axes() == 0 ? "" : " (" + place_text(sizes, index) + ")";
  const std::string value = element_text(a, sizes, index, stream) + place;
  if (op != Op::sqrt) {
    throw std::domain_error(value + " has no inverse modulo " + modulus_text(modulus - 1) +
                            ": use numbers that share no factor with the modulus");
  }
  if (moduli::is_prime(modulus))
    throw std::domain_error(value + " is not a square modulo " + to_string(modulus));
  throw std::invalid_argument("the modulus " + modulus_text(modulus - 1) + (m.view.is_number() ? "" : place) +
                              " is not prime: take roots modulo its prime factors, and join them with crt");
}

/// So that its size does not widen the words.
View reduced_number(const View& operand, u128 m) {
  return operand.element.is_signed ? remainder(static_cast<i128>(operand.number), m)
                                   : remainder(operand.number, m);
}

/// The operands, the moduli and the output.
using Views = std::array<const View*, 5>;

/// At the site, with no input that the output would overwrite before it is read.
Views prepared(Op op, Views views, Site& site, Replacements& replacements) {
  const View& moduli = *views[3];
  const View*& out = views[4];
  if (out != nullptr && site.is_gpu()) out = replacements.hold(site.output(*out));
  for (int i = 0; i < 4; ++i) {
    const View* view = views[i];
    if (view == nullptr) continue;
    if (view->is_number()) {
      const bool is_residue = i < 3 && op != Op::is_prime && !(op == Op::pow && i == 1);
      if (is_residue && moduli.is_number())
        views[i] = replacements.hold(reduced_number(*view, moduli.number));
    } else if (view->on_gpu != site.is_gpu() || clobbers(out, *view)) {
      views[i] = replacements.hold(site.copy_of(*view));
    }
  }
  return views;
}

std::size_t run(const MapJob& job, bool may_fail, const Site& site) {
  if constexpr (MODULI_CUDA) {
    if (site.is_gpu()) return cuda::map(job, may_fail, site.device(), site.stream());
  }
  return cpu::map(job);
}

/// Returns the first place that fails. `out` is null for a job that only checks.
std::size_t map(Op op, const Operands& given, const View* out, const Shape& sizes, const Moduli& m,
                const Placement& where, const std::span<const std::uint64_t>& limbs = {}) {
  Site site(where, {given[0], given[1], given[2], &m.view, out});
  for (const View* view : {given[0], given[1], given[2], &m.view}) {
    if (view != nullptr) require_broadcast(*view, sizes);
  }
  if (sizes.size() == 0) return no_failure;

  Replacements replacements;
  const Views views = prepared(op, {given[0], given[1], given[2], &m.view, out}, site, replacements);

  const bool may_fail = op == Op::pow ? given[1]->element.is_signed : !is_light(op) && op != Op::is_prime;
  MapJob job;
  job.op = op;
  job.bound = *m.bound;
  job.limb_count = limbs.size();
  job.limbs = reinterpret_cast<const std::uint64_t*>(limbs.empty() ? nullptr : site.input(limbs).data);
  // A failure is named by its place in row order.
  lay_out(sizes, AxisOrder(sizes, may_fail ? nullptr : views[4]), views, job.space,
          std::array{&job.operands[0], &job.operands[1], &job.operands[2], &job.moduli, &job.out});

  // A failure must not leave the caller's output half written.
  const bool checks_first =
      may_fail && (out == nullptr || (views[4]->data == out->data && !where.output_is_disposable));
  if (checks_first) {
    job.writes = false;
    const std::size_t failure = run(job, true, site);
    if (failure != no_failure || out == nullptr) return failure;
  }
  job.writes = true;
  const std::size_t failure = run(job, may_fail && !checks_first, site);
  if (failure == no_failure) site.finish();
  return failure;
}

void apply(Op op, const Operands& operands, const View& out, const Moduli& moduli, const Placement& where,
           const std::span<const std::uint64_t>& limbs = {}) {
  if (!moduli.bound) return apply(op, operands, out, checked(moduli, where.stream), where, limbs);
  require_output(out, *moduli.bound);
  const std::size_t failure = map(op, operands, &out, out.shape, moduli, where, limbs);
  if (failure != no_failure) refuse_element(op, *operands[0], moduli, out.shape, failure, where.stream);
}

}  // namespace

AxisOrder::AxisOrder(const Shape& sizes, const View* guide) : count_(sizes.axes()) {
  const auto distance = [guide](int axis) {
    return guide == nullptr ? 0 : std::abs(guide->shape[axis].stride);
  };
  for (int i = 0; i < sizes.axes(); ++i) {
    int place = i;
    for (; place > 0 && distance(axes_[place - 1]) > distance(-1 - i); --place)
      axes_[place] = axes_[place - 1];
    axes_[place] = -1 - i;
  }
}

void require_broadcast(const View& view, const Shape& sizes) {
  for (int axis = -view.shape.axes(); axis < 0; ++axis) {
    if (view.shape[axis].size == 1 || view.shape[axis].size == sizes[axis].size) continue;
    throw std::invalid_argument("an array of shape " + to_string(view.shape) +
                                " does not fit an output of shape " + to_string(sizes) +
                                ": give each axis the same size in both");
  }
}

std::size_t first_disagreement(const View& a, const View& b, const Moduli& m, const Placement& where) {
  return map(Op::agree, {&a, &b}, nullptr, broadcast(a.shape, b.shape), m, where);
}

}  // namespace detail

using detail::Op;

Moduli checked(const Moduli& m, Stream stream) {
  if (m.bound) return m;
  const Shape& sizes = m.view.shape;
  const detail::Site site(stream, {&m.view});
  detail::Space space;
  detail::Access access;
  detail::lay_out(sizes, detail::AxisOrder(sizes, nullptr), std::array{&m.view}, space, std::array{&access});
  const detail::ModuliSurvey survey = [&] {
    if constexpr (MODULI_CUDA) {
      if (site.is_gpu()) return detail::cuda::survey(space, access, site.device(), stream);
    }
    return detail::cpu::survey(space, access);
  }();
  if (survey.first_invalid != detail::no_failure) {
    throw std::invalid_argument(
        "the modulus " + detail::element_text(m.view, sizes, survey.first_invalid, stream) + " (" +
        detail::place_text(sizes, survey.first_invalid) + ") is 0 or negative: use 1 or more");
  }
  Moduli result = m;
  result.bound = survey.bound;
  return result;
}

void mod(const View& a, const Output& out, const Moduli& m, const Placement& where) {
  detail::apply(Op::reduce, {&a}, out, m, where);
}

void addmod(const View& a, const View& b, const Output& out, const Moduli& m, const Placement& where) {
  detail::apply(Op::add, {&a, &b}, out, m, where);
}

void submod(const View& a, const View& b, const Output& out, const Moduli& m, const Placement& where) {
  detail::apply(Op::sub, {&a, &b}, out, m, where);
}

void mulmod(const View& a, const View& b, const Output& out, const Moduli& m, const Placement& where) {
  detail::apply(Op::mul, {&a, &b}, out, m, where);
}

void mul_add(const View& a, const View& b, const View& c, const Output& out, const Moduli& m,
             const Placement& where) {
  detail::apply(Op::mul_add, {&a, &b, &c}, out, m, where);
}

void powmod(const View& a, const View& e, const Output& out, const Moduli& m, const Placement& where) {
  if (!e.is_number() || e.element.bytes <= 8) return detail::apply(Op::pow, {&a, &e}, out, m, where);
  // As an operand it would widen the words.
  const auto [high, low] = detail::halves(e.element.is_signed ? 0 - e.number : e.number);
  powmod(a, LongExponent{std::array{low, high}, e.element.is_signed}, out, m, where);
}

void powmod(const View& a, LongExponent e, const Output& out, const Moduli& m, const Placement& where) {
  while (!e.limbs.empty() && e.limbs.back() == 0) e.limbs = e.limbs.first(e.limbs.size() - 1);
  const View sign = e.negative && !e.limbs.empty() ? -1 : 0;
  detail::apply(Op::pow, {&a, &sign}, out, m, where, e.limbs);
}

void invmod(const View& a, const Output& out, const Moduli& m, const Placement& where) {
  detail::apply(Op::invert, {&a}, out, m, where);
}

void sqrtmod(const View& a, const Output& out, const Moduli& p, const Placement& where) {
  detail::apply(Op::sqrt, {&a}, out, p, where);
}

void is_prime(const View& n, const Output& out, const Placement& where) {
  detail::apply(Op::is_prime, {&n}, out, 2, where);
}

}  // namespace moduli
