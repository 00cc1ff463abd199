#include "convert.hpp"
#include "moduli/number_theory.hpp"

namespace moduli::python {
namespace {

/// The arguments are converted first, while this thread still holds the interpreter.
template <class Function, class... Arguments>
auto released(const Function& function, Arguments... arguments) {
  const Released others_may_run;
  return function(arguments...);
}

}  // namespace

void bind_numbers(nb::module_& module) {
  module.def("is_prime", [](nb::handle n) {
    const Limbs limbs(n);
    return !limbs.negative && released(is_probable_prime, std::span(limbs.magnitude));
  });
  module.def("factor", [](nb::handle n) {
    nb::list pairs;
    for (const auto& [prime, power] : released(factor, natural_of(n)))
      pairs.append(nb::make_tuple(to_int(prime), power));
    return pairs;
  });
  module.def("order", [](nb::handle a, nb::handle m) {
    return to_int(released(order, integer_of(a), modulus_of(m)));
  });
  module.def("primitive_root", [](nb::handle p) { return to_int(released(primitive_root, natural_of(p))); });
  module.def("root_of_unity", [](nb::handle n, nb::handle p) {
    return to_int(released(root_of_unity, natural_of(n), natural_of(p)));
  });
  module.def("ntt_primes", [](nb::handle bits, nb::handle n, nb::handle count) {
    nb::list primes;
    for (const u128 p : released(ntt_primes, natural_of(bits), natural_of(n), natural_of(count)))
      primes.append(to_int(p));
    return primes;
  });
}

}  // namespace moduli::python
