#include "moduli/arrays.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arrays/formulas.hpp"
#include "convert.hpp"
#include "moduli/matrices.hpp"

namespace moduli::python {
namespace {

/// The package passes these as plain numbers, which is quicker than as objects.
enum Operation {
  mod,
  add,
  sub,
  mul,
  pow,
  invert,
  sqrt,
  is_prime,
  sum,
  prod,
  matmul,
  det,
  rank,
  solve,
  matinv
};

void run(int operation, const View& a, const View& b, const Output& out, const Moduli& m,
         const Placement& where) {
  const auto one = [&]() -> AnyModulus {
    if (!m.view.is_number()) throw std::invalid_argument("this call takes one modulus: give an integer");
    return detail::modulus_of(m.view.number);
  };
  switch (operation) {
    case mod:
      return moduli::mod(a, out, m, where);
    case add:
      return addmod(a, b, out, m, where);
    case sub:
      return submod(a, b, out, m, where);
    case mul:
      return mulmod(a, b, out, m, where);
    case pow:
      return powmod(a, b, out, m, where);
    case invert:
      return invmod(a, out, m, where);
    case sqrt:
      return sqrtmod(a, out, m, where);
    case is_prime:
      return moduli::is_prime(a, out, where);
    case sum:
      return moduli::sum(a, out, m, where);
    case prod:
      return moduli::prod(a, out, m, where);
    case matmul:
      return moduli::matmul(a, b, out, m, where);
    case det:
      return moduli::det(a, out, one(), where);
    case rank:
      return moduli::rank(a, out, one(), where);
    case solve:
      return moduli::solve(a, b, out, one(), where);
    default:
      return moduli::matinv(a, out, one(), where);
  }
}

/// The whole of an elementwise call on plain ints and NumPy arrays, or None if it has anything else.
nb::object quick(int operation, nb::handle first, nb::handle second, nb::handle modulus, nb::handle out) {
  const std::optional<View> a = plain_view(first);
  const std::optional<View> b = plain_view(second);
  const std::optional<View> m = plain_view(modulus);
  if (!a || !b || !m || !m->is_number() || m->element.is_signed || m->number == 0) return nb::none();
  const Moduli moduli = m->number;
  Placement where;
  where.output_is_disposable = out.is_none();

  Element types[2];
  std::size_t arrays = 0;
  for (const View* operand : {&*a, &*b}) {
    if (!operand->is_number()) types[arrays++] = operand->element;
  }
  if (arrays == 0 && out.is_none()) {
    u128 number = 0;
    run(operation, *a, *b, Output({&number, Element::of<u128>(), false, {}}), moduli, where);
    return to_int(number);
  }
  if (*moduli.bound > UINT64_MAX || (!out.is_none() && (!plain_view(out) || PyLong_Check(out.ptr()))))
    return nb::none();
  nb::object result = nb::borrow(out);
  if (out.is_none()) {
    const bool by_columns = is_by_columns(*a) && !a->is_packed() && (b->is_number() || is_by_columns(*b));
    result =
        new_array(broadcast(a->shape, b->shape), result_type({types, arrays}, *moduli.bound), by_columns);
  }
  const Output target = output_of(result);
  // Getting the interpreter back may take milliseconds, so work of a few microseconds keeps it.
  std::optional<Released> released;
  if (target.shape.size() > (operation <= mul ? 16384 : 64)) released.emplace();
  run(operation, *a, *b, target, moduli, where);
  return result;
}

}  // namespace

void bind_arrays(nb::module_& module) {
  nb::class_<Moduli>(module, "Moduli")
      .def_static("one", [](nb::handle m) { return Moduli(modulus_of(m)); })
      .def_static(
          "many",
          [](const Array& array, bool has_full, const Placement& where) {
            Moduli m = array.view;
            if (has_full) m.bound = ~u128{0};
            const Released released;
            return checked(m, where.stream);
          },
          nb::keep_alive<0, 1>())
      .def_prop_ro("bound", [](const Moduli& m) { return to_int(*m.bound); });

  module.def("quick", quick, nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(),
             nb::arg().none());
  module.def("result_type", [](const std::vector<Array>& operands, nb::handle bound) {
    std::vector<Element> types;
    types.reserve(operands.size());
    for (const Array& operand : operands) types.push_back(operand.view.element);
    return type_code(result_type(types, natural_of(bound)));
  });
  module.def("run", [](int operation, const Array& a, const Array& b, const Array& out, const Moduli& m,
                       const Placement& where) {
    const Released released;
    run(operation, a.view, b.view, Output(out.view), m, where);
  });
  module.def("long_power",
             [](const Array& a, nb::handle e, const Array& out, const Moduli& m, const Placement& where) {
               const Limbs exponent(e);
               const Released released;
               powmod(a.view, exponent, Output(out.view), m, where);
             });
  module.def("matpow",
             [](const Array& a, nb::handle e, const Array& out, nb::handle m, const Placement& where) {
               const Limbs exponent(e);
               const AnyModulus modulus = modulus_of(m);
               const Released released;
               matpow(a.view, exponent, Output(out.view), modulus, where);
             });
  module.def("crt",
             [](const Array& residues, const nb::list& moduli, const Array& out, const Placement& where) {
               std::vector<AnyModulus> all;
               for (const nb::handle m : moduli) all.push_back(modulus_of(m));
               const Released released;
               crt(residues.view, all, Output(out.view), where);
             });
  module.def("matmul_shape", [](const Array& a, const Array& b) {
    return to_tuple(matmul_shape(a.view.shape, b.view.shape));
  });
}

}  // namespace moduli::python
