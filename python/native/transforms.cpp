#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "convert.hpp"
#include "moduli/convolve.hpp"
#include "moduli/integers.hpp"
#include "moduli/rns.hpp"

namespace moduli::python {
namespace {

Wrap wrap_of(const std::string& name) {
  if (name == "cyclic" || name == "negacyclic") return name == "cyclic" ? Wrap::cyclic : Wrap::negacyclic;
  throw std::invalid_argument("unknown wrap '" + name + "': use 'cyclic' or 'negacyclic'");
}

Order order_of(const std::string& name) {
  if (name == "natural") return Order::natural;
  if (name == "bit_reversed" || name == "bit-reversed") return Order::bit_reversed;
  throw std::invalid_argument("unknown order '" + name + "': use 'natural' or 'bit_reversed'");
}

ConvolveOptions options_of(const std::optional<std::string>& wrap, const Placement& where) {
  return {.wrap = wrap ? std::optional(wrap_of(*wrap)) : std::nullopt,
          .device = where.device.value_or(Device::cpu())};
}

rns::Conversion conversion_of(const std::string& name) {
  if (name == "exact" || name == "fast")
    return name == "exact" ? rns::Conversion::exact : rns::Conversion::fast;
  if (name == "centred" || name == "centered") return rns::Conversion::centred;
  throw std::invalid_argument("unknown method '" + name + "': use 'exact', 'centred' or 'fast'");
}

rns::Base base_of(const nb::list& moduli) {
  std::vector<u128> all;
  for (const nb::handle m : moduli) all.push_back(natural_of(m));
  return all;
}

template <class I>
WideIntegers exact_product(const View& a, const View& b, const ConvolveOptions& options) {
  const auto span = [](const View& view) {
    return std::span(reinterpret_cast<const I*>(view.data), view.shape.size());
  };
  const Released released;
  return convolve_exact(span(a), span(b), options);
}

}  // namespace

void bind_transforms(nb::module_& module) {
  nb::class_<NttOptions>(module, "NttOptions")
      .def(
          "__init__",
          [](NttOptions* self, nb::handle root, nb::handle shift, const std::string& wrap,
             const std::string& order, bool lazy, const Placement& where) {
            new (self) NttOptions{wrap_of(wrap),
                                  order_of(order),
                                  root.is_none() ? std::nullopt : std::optional(integer_of(root)),
                                  integer_of(shift),
                                  where.device.value_or(Device::cpu()),
                                  lazy};
          },
          nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg());
  for (const auto& [name, transform] : {std::pair{"ntt", &ntt}, {"intt", &intt}, {"extend", &extend}}) {
    module.def(name, [call = transform](const Array& a, const Array& out, const Moduli& primes,
                                        const NttOptions& options, const Placement& where) {
      const Released released;
      call(a.view, Output(out.view), primes, options, where.stream);
    });
  }
  nb::class_<Prepared>(module, "Prepared")
      .def("__init__",
           [](Prepared* self, const Array& b, const Moduli& primes, const NttOptions& options,
              const Placement& where) {
             const Released released;
             new (self) Prepared(b.view, primes, options, where.stream);
           })
      .def_prop_ro("shape", [](const Prepared& self) { return to_tuple(self.shape()); })
      .def("multiply", [](const Prepared& self, const Array& a, const Array& out, const Placement& where) {
        const Released released;
        self.multiply(a.view, Output(out.view), where.stream);
      });
  module.def("convolve_shape", [](const Array& a, const Array& b, const std::optional<std::string>& wrap) {
    return to_tuple(convolve_shape(a.view.shape, b.view.shape, options_of(wrap, {})));
  });
  module.def("convert_base", [](const Array& a, const nb::list& from, const nb::list& to, const Array& out,
                                const std::string& method, const Placement& where) {
    const rns::Base source = base_of(from);
    const rns::Base target = base_of(to);
    const Released released;
    rns::convert_base(a.view, source, target, Output(out.view), conversion_of(method), where);
  });
  module.def("rescale", [](const Array& a, const nb::list& moduli, const Array& out, const Placement& where) {
    const rns::Base base = base_of(moduli);
    const Released released;
    rns::rescale(a.view, base, Output(out.view), where);
  });
  module.def("automorphism", [](const Array& a, std::uint32_t g, const Array& out, const Moduli& m,
                                const std::optional<std::string>& order, const Placement& where) {
    const Released released;
    rns::automorphism(a.view, g, Output(out.view), m, order ? std::optional(order_of(*order)) : std::nullopt,
                      where);
  });
  module.def("multiply", [](nb::handle x, nb::handle y, const Placement& where) {
    const Limbs a(x);
    const std::optional<Limbs> b = x.is(y) ? std::nullopt : std::optional<Limbs>(y);
    std::optional<Released> released(std::in_place);
    const std::vector<std::uint64_t> product =
        multiply(a.magnitude, b ? b->magnitude : a.magnitude, where.device.value_or(Device::cpu()));
    released.reset();
    return b && a.negative != b->negative ? -to_int(product) : to_int(product);
  });
  module.def("convolve", [](const Array& a, const Array& b, const Array& out, nb::handle m,
                            const std::optional<std::string>& wrap, const Placement& where) {
    const AnyModulus modulus = modulus_of(m);
    const Released released;
    convolve(a.view, b.view, Output(out.view), modulus, options_of(wrap, where), where.stream);
  });
  // Both are contiguous and signed, of 64 or 128 bits. The result's last axis is each term's words.
  module.def("convolve_exact", [](const Array& a, const Array& b, const std::optional<std::string>& wrap,
                                  const Placement& where) {
    const auto product = a.view.element.bytes == 8 ? exact_product<std::int64_t> : exact_product<i128>;
    const WideIntegers terms = product(a.view, b.view, options_of(wrap, where));
    nb::object words = new_array({terms.size(), terms.words}, Element::of<std::uint64_t>());
    std::ranges::copy(terms.data, reinterpret_cast<std::uint64_t*>(view_of(words).data));
    return words;
  });
}

}  // namespace moduli::python
