#include "convert.hpp"

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <numpy/arrayobject.h>

#include <array>

#include "arrays/site.hpp"
#include "moduli/reals.hpp"
#include "moduli/runtime.hpp"

namespace moduli::python {
namespace {

PyArrayObject* as_numpy(nb::handle value) { return reinterpret_cast<PyArrayObject*>(value.ptr()); }

View numpy_view(PyArrayObject* array) {
  View view(PyArray_DATA(array),
            {static_cast<std::uint8_t>(PyArray_ITEMSIZE(array)), PyArray_ISSIGNED(array)}, false, {});
  for (int i = 0; i < PyArray_NDIM(array); ++i) {
    view.shape.append({static_cast<std::size_t>(PyArray_DIM(array, i)), PyArray_STRIDE(array, i)});
  }
  return view;
}

std::optional<View> number_view(nb::handle integer) {
  int overflow = 0;
  const long long small = PyLong_AsLongLongAndOverflow(integer.ptr(), &overflow);
  if (overflow == 0) return small;
  const nb::object rest = nb::borrow(integer) >> nb::int_(64);
  const u128 bits =
      u128{PyLong_AsUnsignedLongLongMask(rest.ptr())} << 64 | PyLong_AsUnsignedLongLongMask(integer.ptr());
  const bool negative = overflow < 0;
  if (!(rest >> nb::int_(negative ? 63 : 64)).equal(nb::int_(negative ? -1 : 0))) return std::nullopt;
  return negative ? View(static_cast<i128>(bits)) : View(bits);
}

/// A last axis of two 64-bit words becomes one element.
View joined(View view, bool is_signed) {
  if (view.shape[-1].size != 2 || (view.shape[-1].stride != 8 && view.shape.size() > 0) ||
      view.element.bytes != 8) {
    throw std::invalid_argument("the two words of a 128-bit number are apart: make the last axis contiguous");
  }
  view.shape.erase(-1);
  view.element = {16, is_signed};
  return view;
}

Array from_capsule(nb::handle capsule) {
  auto tensor = nb::cast<nb::ndarray<nb::ro>>(capsule, false);
  const auto code = static_cast<nb::dlpack::dtype_code>(tensor.dtype().code);
  using enum nb::dlpack::dtype_code;
  if (code != Int && code != UInt && code != Bool && code != Float)
    throw nb::type_error(
        "an array is of a type that moduli lacks: convert it to integers, float32 or float64");
  const Element element{static_cast<std::uint8_t>(tensor.itemsize()), code == Int};
  View view(tensor.data(), element, true, {});
  for (std::size_t i = 0; i < tensor.ndim(); ++i)
    view.shape.append({tensor.shape(i), tensor.stride(i) * element.bytes});
  return {view, {}, tensor, code == Float};
}

/// The two's complement of each object, whether any is negative, and the bits of the largest. None if one
/// does not fit.
nb::object pack(nb::handle objects) {
  Shape sizes = numpy_view(as_numpy(objects)).shape;
  const std::span items(static_cast<PyObject**>(PyArray_DATA(as_numpy(objects))), sizes.size());
  sizes.append({2, 0});
  nb::object words = new_array(sizes, Element::of<std::uint64_t>());
  auto* to = static_cast<u128*>(PyArray_DATA(as_numpy(words)));
  bool negative = false;
  u128 largest = 0;
  for (PyObject* item : items) {
    const std::optional<View> number = PyLong_CheckExact(item) ? number_view(item) : std::nullopt;
    if (!number) return nb::none();
    negative |= number->element.is_signed;
    largest |= number->element.is_signed ? ~number->number : number->number;
    *to++ = number->number;
  }
  if (negative && largest >> 127 != 0) return nb::none();
  return nb::make_tuple(words, negative, detail::bit_length(largest | 1));
}

/// An array of objects, from a contiguous one whose last axis is each integer's words.
nb::object unpack(nb::handle words, bool is_signed) {
  PyArrayObject* from = as_numpy(words);
  const int axes = PyArray_NDIM(from) - 1;
  const std::size_t count = PyArray_DIM(from, axes);
  nb::object objects = nb::steal(PyArray_SimpleNew(axes, PyArray_DIMS(from), NPY_OBJECT));
  if (!objects) throw nb::python_error();
  const auto* next = static_cast<const std::uint64_t*>(PyArray_DATA(from));
  for (PyObject*& item :
       std::span(static_cast<PyObject**>(PyArray_DATA(as_numpy(objects))), PyArray_SIZE(as_numpy(objects)))) {
    item = to_int({std::exchange(next, next + count), count}, is_signed).release().ptr();
  }
  return objects;
}

void check_signals() {
  const nb::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace

std::optional<View> plain_view(nb::handle value) {
  if (PyLong_CheckExact(value.ptr())) return number_view(value);
  if (!PyArray_CheckExact(value.ptr())) return std::nullopt;
  PyArrayObject* array = as_numpy(value);
  return PyArray_ISINTEGER(array) && PyArray_ISNOTSWAPPED(array) ? std::optional(numpy_view(array))
                                                                 : std::nullopt;
}

std::optional<View> plain_reals(nb::handle value) {
  if (PyFloat_CheckExact(value.ptr())) return Reals(PyFloat_AS_DOUBLE(value.ptr())).bits;
  if (PyLong_CheckExact(value.ptr())) {
    std::int16_t small = 0;
    return nb::try_cast(value, small) ? std::optional(Reals(small).bits) : std::nullopt;
  }
  if (!PyArray_CheckExact(value.ptr())) return std::nullopt;
  PyArrayObject* array = as_numpy(value);
  const bool is_real = PyArray_TYPE(array) == NPY_FLOAT || PyArray_TYPE(array) == NPY_DOUBLE;
  return is_real && PyArray_ISNOTSWAPPED(array) && PyArray_NDIM(array) > 0 ? std::optional(numpy_view(array))
                                                                           : std::nullopt;
}

View view_of(nb::handle value) {
  if (PyArray_Check(value.ptr())) return numpy_view(as_numpy(value));
  if (PyFloat_CheckExact(value.ptr())) return *plain_reals(value);
  const std::optional<View> plain = plain_view(value);
  return plain ? *plain : nb::cast<const Array&>(value).view;
}

Output output_of(nb::handle array) {
  if (PyArray_Check(array.ptr()) && !PyArray_ISWRITEABLE(as_numpy(array)))
    throw nb::value_error("out is read-only: give an array that may be written");
  return Output(view_of(array));
}

Limbs::Limbs(nb::handle integer) : negative(nb::borrow(integer) < nb::int_(0)) {
  const nb::object size = integer.attr("__abs__")();
  magnitude.resize((nb::cast<std::size_t>(size.attr("bit_length")()) + 63) / 64);
  const nb::bytes bytes(size.attr("to_bytes")(8 * magnitude.size(), "little"));
  std::copy_n(bytes.c_str(), bytes.size(), reinterpret_cast<char*>(magnitude.data()));
}

AnyInteger integer_of(nb::handle integer) {
  const std::optional<View> view = number_view(integer);
  if (!view) throw nb::value_error("a number is too large: use one below 2^128");
  return view->element.is_signed ? AnyInteger(static_cast<i128>(view->number)) : AnyInteger(view->number);
}

u128 natural_of(nb::handle integer) {
  if (nb::borrow(integer) < nb::int_(0)) throw nb::value_error("an argument is negative: use 0 or more");
  return integer_of(integer).magnitude();
}

AnyModulus modulus_of(nb::handle integer) {
  if (const std::optional<View> view = number_view(integer))
    return view->element.is_signed ? 0 : view->number;
  if (integer.equal(nb::int_(1) << nb::int_(128))) return Modulus<u128>::power_of_two(128);
  throw nb::value_error("the modulus is out of range: use one from 1 to 2^128");
}

nb::object to_int(u128 value) {
  const auto [high, low] = detail::halves(value);
  return high == 0 ? nb::int_(low) : nb::int_(high) << nb::int_(64) | nb::int_(low);
}

nb::object to_int(std::span<const std::uint64_t> limbs, bool is_signed) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(limbs.data());
  nb::object integer = nb::steal(_PyLong_FromByteArray(bytes, limbs.size_bytes(), 1, is_signed ? 1 : 0));
  if (!integer) throw nb::python_error();
  return integer;
}

nb::tuple to_tuple(const Shape& shape) {
  nb::list sizes;
  for (int i = 0; i < shape.axes(); ++i) sizes.append(shape[i].size);
  return nb::tuple(sizes);
}

Element result_type(std::span<const Element> operands, u128 bound) {
  const bool agree = !operands.empty() && operands.front() == operands.back();
  return agree && bound <= operands.front().max() ? operands.front() : Element::of<std::uint64_t>();
}

std::string type_code(Element element, bool is_real) {
  return (is_real ? 'f' : element.is_signed ? 'i' : 'u') + std::to_string(element.bytes);
}

nb::object new_array(const Shape& sizes, Element element, bool by_columns, bool is_real) {
  constexpr std::array<std::array<int, 4>, 3> types = {{{NPY_UINT8, NPY_UINT16, NPY_UINT32, NPY_UINT64},
                                                        {NPY_INT8, NPY_INT16, NPY_INT32, NPY_INT64},
                                                        {NPY_NOTYPE, NPY_HALF, NPY_FLOAT, NPY_DOUBLE}}};
  npy_intp dimensions[Shape::max_axes];
  for (int i = 0; i < sizes.axes(); ++i) dimensions[i] = static_cast<npy_intp>(sizes[i].size);
  const int type = types[is_real ? 2 : element.is_signed ? 1 : 0][std::countr_zero(element.bytes)];
  nb::object array = nb::steal(PyArray_New(&PyArray_Type, sizes.axes(), dimensions, type, nullptr, nullptr, 0,
                                           by_columns ? 1 : 0, nullptr));
  if (!array) throw nb::python_error();
  return array;
}

Released::Released() : interruptible_(check_signals) {}

void bind_conversions(nb::module_& module) {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
  const auto derived = [](const Array& array, const View& view) {
    return Array{view, array.owner, array.tensor, array.is_real};
  };
  nb::class_<Array>(module, "Array")
      .def_static("of",
                  [](nb::handle value) {
                    const bool is_real = PyFloat_Check(value.ptr()) ||
                                         (PyArray_Check(value.ptr()) && PyArray_ISFLOAT(as_numpy(value)));
                    return Array{view_of(value), nb::borrow(value), {}, is_real};
                  })
      .def_static("on_gpu", from_capsule)
      .def_prop_ro("shape", [](const Array& array) { return to_tuple(array.view.shape); })
      .def_prop_ro("type", [](const Array& array) { return type_code(array.view.element, array.is_real); })
      .def("joined", [derived](const Array& array,
                               bool is_signed) { return derived(array, joined(array.view, is_signed)); })
      .def("unsigned",
           [](Array array) {
             array.view.element.is_signed = false;
             return array;
           })
      .def("transposed",
           [](Array array, const std::vector<int>& order) {
             const Shape given = std::exchange(array.view.shape, {});
             for (const int axis : order) array.view.shape.append(given[axis]);
             return array;
           })
      .def("with_axis",
           [derived](const Array& array, int after) { return derived(array, array.view.with_axis(after)); })
      .def("at", [derived](const Array& array, int axis, std::size_t index) {
        return derived(array, array.view.at(axis, index));
      });
  module.def("pack", pack);
  module.def("unpack", unpack);
  module.def("copy", [](const Array& from, const Array& to, const Placement& where) {
    const Released released;
    detail::copy(from.view, to.view, where.stream);
  });
}

}  // namespace moduli::python
