// Checks a floating call's arguments, brings them to one type and device, and hands the job to a back end.
#include <bit>

#include "arrays/elementwise.hpp"
#include "ieee/job.hpp"
#include "moduli/reals.hpp"
#include "platform/rounding.hpp"

namespace moduli::detail {
namespace {

std::string type_name(Element element, bool is_real) {
  if (is_real) return element.bytes == 4 ? "float32" : "float64";
  return (element.is_signed ? "int" : "uint") + std::to_string(8 * element.bytes);
}

void check_results(RealFunction f, std::uint8_t real_bytes, const RealResults& results) {
  for (int i = 0; i < results_of(f); ++i) {
    require_output(*results[i], 0);
    const Element needed = result_element(f, i, real_bytes);
    if (results[i]->element == needed) continue;
    throw std::invalid_argument("an output is of " + type_name(results[i]->element, !needed.is_signed) +
                                ": give one of " + type_name(needed, !needed.is_signed));
  }
  if (results[1] == nullptr) return;
  if (!results[0]->shape.has_sizes_of(results[1]->shape)) {
    throw std::invalid_argument("the outputs have the shapes " + to_string(results[0]->shape) + " and " +
                                to_string(results[1]->shape) + ": give both the same");
  }
  // Parts of one matrix may take turns in memory, so only a clash that is certain is refused.
  const bool are_packed = results[0]->is_packed() && results[1]->is_packed();
  if ((are_packed || results[0]->data == results[1]->data) && overlap(*results[0], *results[1])) {
    throw std::invalid_argument("the outputs overlap: give each its own array");
  }
}

/// A number as a To, whatever the caller's rounding mode.
template <class To, class From>
View converted(const View& number) {
  const StandardRounding rounding;
  const volatile From given = std::bit_cast<From>(static_cast<typename Format<From>::Bits>(number.number));
  const volatile To result = static_cast<To>(given);
  return Reals(To{result}).bits;
}

View widened(const View& floats, Site& site) {
  View doubles = site.temporary(floats.shape, Element::of<std::uint64_t>());
  const View here = site.input(floats);
  apply(RealFunction::widen, {&here}, {&doubles}, site.placement());
  return doubles;
}

}  // namespace

std::uint8_t widest_array(const RealOperands& operands) {
  std::uint8_t bytes = 0;
  for (const View* view : operands) {
    if (view != nullptr && !view->is_number()) bytes = std::max(bytes, view->element.bytes);
  }
  return bytes;
}

void apply(RealFunction f, RealOperands operands, RealResults results, const Placement& where) {
  std::uint8_t real_bytes = widest_array(operands);
  if (real_bytes == 0) real_bytes = f > RealFunction::lround ? results[0]->element.bytes : 8;
  check_results(f, real_bytes, results);
  Site site(where, {operands[0], operands[1], operands[2], operands[3], results[0], results[1]});
  const Shape& sizes = results[0]->shape;
  const std::span inputs(operands.data(), operands_of(f));
  for (const View* view : inputs) require_broadcast(*view, sizes);
  if (sizes.size() == 0) return;

  Replacements replacements;
  for (const View*& view : results) {
    if (view != nullptr && site.is_gpu()) view = replacements.hold(site.output(*view));
  }
  for (const View*& view : inputs) {
    if (view->is_number()) {
      if (view->element.bytes == real_bytes) continue;
      view = replacements.hold(real_bytes == 4 ? converted<float, double>(*view)
                                               : converted<double, float>(*view));
    } else if (view->element.bytes < real_bytes) {
      view = replacements.hold(widened(*view, site));
    } else if (view->on_gpu != site.is_gpu() || clobbers(results[0], *view) || clobbers(results[1], *view)) {
      view = replacements.hold(site.copy_of(*view));
    }
  }

  RealJob job;
  job.function = f;
  job.real_bytes = real_bytes;
  std::array<const View*, max_real_operands + 2> views;
  std::array<Access*, max_real_operands + 2> accesses;
  std::size_t used = 0;
  for (int i = 0; i < operands_of(f); ++i) views[used] = operands[i], accesses[used++] = &job.operands[i];
  for (int i = 0; i < results_of(f); ++i) views[used] = results[i], accesses[used++] = &job.results[i];
  lay_out(sizes, AxisOrder(sizes, results[0]), {views.data(), used}, job.space, {accesses.data(), used});
  if (!site.is_gpu()) return cpu::run(job);
  if constexpr (MODULI_CUDA) cuda::run(job, site.device(), site.stream());
  site.finish();
}

}  // namespace moduli::detail
