// Between Python's integers and arrays and the library's.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <optional>
#include <vector>

#include "moduli/view.hpp"
#include "platform/threads.hpp"

namespace moduli::python {

namespace nb = nanobind;

/// A view that keeps its memory alive.
struct Array {
  View view;
  nb::object owner;
  nb::ndarray<nb::ro> tensor;
  bool is_real = false;  ///< The view then has the bits, as in Reals.
};

/// Of a plain NumPy array of integers, or an int from -2^127 to 2^128 - 1. Empty for anything else.
std::optional<View> plain_view(nb::handle value);
/// Of a plain NumPy array of floats or doubles that has axes, a float, or a small int.
std::optional<View> plain_reals(nb::handle value);
/// Of any NumPy array, a number or an Array.
View view_of(nb::handle value);
Output output_of(nb::handle array);

/// An int of any size.
struct Limbs {
  std::vector<std::uint64_t> magnitude;
  bool negative;

  explicit Limbs(nb::handle integer);
  operator LongExponent() const { return {magnitude, negative}; }
};

u128 natural_of(nb::handle integer);
AnyInteger integer_of(nb::handle integer);
AnyModulus modulus_of(nb::handle integer);
nb::object to_int(u128 value);
nb::object to_int(std::span<const std::uint64_t> limbs, bool is_signed = false);
nb::tuple to_tuple(const Shape& shape);

/// That of the operands if they agree and it holds the residues, and else 64 unsigned bits.
Element result_type(std::span<const Element> operands, u128 bound);
/// As NumPy spells it: "u8", "f4".
std::string type_code(Element element, bool is_real = false);
nb::object new_array(const Shape& sizes, Element element, bool by_columns = false, bool is_real = false);
inline bool is_by_columns(const View& view) {
  return view.shape.axes() == 2 && view.swapped(0, 1).is_packed();
}

/// While it lives, other threads run Python, and a signal's handler can end the work by raising.
class Released {
 public:
  Released();

 private:
  detail::Interruptible interruptible_;
  nb::gil_scoped_release release_;
};

void bind_conversions(nb::module_& module);
void bind_arrays(nb::module_& module);
void bind_mersenne(nb::module_& module);
void bind_numbers(nb::module_& module);
void bind_random(nb::module_& module);
void bind_reals(nb::module_& module);
void bind_transforms(nb::module_& module);

}  // namespace moduli::python
