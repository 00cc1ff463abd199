// The floating functions.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arrays/elementwise.hpp"
#include "convert.hpp"
#include "ieee/job.hpp"

namespace moduli::python {
namespace {

using detail::RealFunction;

template <class Views>
Views views_of(const std::vector<Array>& arrays) {
  Views views{};
  for (std::size_t i = 0; i < arrays.size(); ++i) views.at(i) = &arrays[i].view;
  return views;
}

Shape broadcast_shape(const detail::RealOperands& operands) {
  Shape sizes = operands[0]->shape;
  for (const View* view : std::span(operands).subspan(1)) {
    if (view != nullptr) sizes = broadcast(sizes, view->shape);
  }
  return sizes;
}

nb::object on_numbers(RealFunction f, const detail::RealOperands& operands) {
  double first = 0;
  double second = 0;
  const View results[2] = {{&first, result_element(f, 0, 8), false, {}},
                           {&second, result_element(f, 1, 8), false, {}}};
  apply(f, operands, {&results[0], results_of(f) == 2 ? &results[1] : nullptr}, {});
  const auto object_of = [&](int i) -> nb::object {
    if (!results[i].element.is_signed) return nb::float_(i == 0 ? first : second);
    return nb::int_(i == 0 ? std::bit_cast<std::int64_t>(first)
                           : static_cast<std::int32_t>(std::bit_cast<std::int64_t>(second)));
  };
  return results_of(f) == 1 ? object_of(0) : nb::make_tuple(object_of(0), object_of(1));
}

/// The whole of a call on floats and plain NumPy arrays, or None if it has anything else.
nb::object quick(int function, const nb::tuple& arguments, nb::handle out) {
  const auto f = static_cast<RealFunction>(function);
  detail::Replacements held;
  detail::RealOperands operands{};
  bool by_columns = false;
  for (int i = 0; i < operands_of(f); ++i) {
    const std::optional<View> view = plain_reals(arguments[i]);
    if (!view) return nb::none();
    if (i == 0) by_columns = is_by_columns(*view) && !view->is_packed();
    operands[i] = held.hold(*view);
  }
  const std::uint8_t bytes = detail::widest_array(operands);
  if (bytes == 0) return out.is_none() ? on_numbers(f, operands) : nb::none();

  nb::object objects[2];
  detail::RealResults results{};
  for (int i = 0; i < results_of(f); ++i) {
    const Element element = result_element(f, i, bytes);
    if (out.is_none()) {
      objects[i] = new_array(broadcast_shape(operands), element, by_columns, !element.is_signed);
    } else {
      const std::optional<View> view = element.is_signed ? plain_view(out) : plain_reals(out);
      if (results_of(f) == 2 || !view || view->is_number() || view->element != element) return nb::none();
      objects[i] = nb::borrow(out);
    }
    results[i] = held.hold(output_of(objects[i]));
  }
  {
    // Getting the interpreter back may take milliseconds, so work of a few microseconds keeps it.
    std::optional<Released> released;
    if (results[0]->shape.size() > 8192) released.emplace();
    apply(f, operands, results, {});
  }
  return results_of(f) == 1 ? objects[0] : nb::make_tuple(objects[0], objects[1]);
}

}  // namespace

void bind_reals(nb::module_& module) {
  using enum RealFunction;
  nb::dict functions;
  for (const auto& [name, f] :
       std::initializer_list<std::pair<const char*, RealFunction>>{{"lrint", lrint},
                                                                   {"lround", lround},
                                                                   {"trunc", trunc},
                                                                   {"floor", floor},
                                                                   {"ceil", ceil},
                                                                   {"round", round},
                                                                   {"rint", rint},
                                                                   {"modf", modf},
                                                                   {"wrap", wrap},
                                                                   {"fdim", fdim},
                                                                   {"delta_phi", delta_phi},
                                                                   {"fmod", fmod},
                                                                   {"floor_mod", floor_mod},
                                                                   {"remainder", remainder},
                                                                   {"remquo", remquo},
                                                                   {"phi", phi},
                                                                   {"signed_angle", signed_angle},
                                                                   {"delta_r", delta_r}}) {
    functions[name] = static_cast<int>(f);
  }
  module.attr("real_functions") = functions;
  module.def("quick_reals", quick, nb::arg(), nb::arg(), nb::arg().none());
  module.def("broadcast_shape", [](const std::vector<Array>& arrays) {
    return to_tuple(broadcast_shape(views_of<detail::RealOperands>(arrays)));
  });
  module.def("real_results", [](int function, const std::vector<Array>& arrays) {
    const auto f = static_cast<RealFunction>(function);
    const std::uint8_t bytes = detail::widest_array(views_of<detail::RealOperands>(arrays));
    std::vector<std::string> types(results_of(f));
    for (int i = 0; i < results_of(f); ++i) {
      const Element element = result_element(f, i, bytes == 0 ? 8 : bytes);
      types[i] = type_code(element, !element.is_signed);
    }
    return types;
  });
  module.def("run_reals", [](int function, const std::vector<Array>& operands,
                             const std::vector<Array>& results, const Placement& where) {
    const Released released;
    apply(static_cast<RealFunction>(function), views_of<detail::RealOperands>(operands),
          views_of<detail::RealResults>(results), where);
  });
}

}  // namespace moduli::python
