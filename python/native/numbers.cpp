#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "convert.hpp"
#include "moduli/factoring.hpp"
#include "moduli/mersenne.hpp"
#include "moduli/number_theory.hpp"

namespace moduli::python {
namespace {

/// The arguments are converted first, while this thread still holds the interpreter.
template <class Function, class... Arguments>
auto released(const Function& function, Arguments... arguments) {
  const Released others_may_run;
  return function(arguments...);
}

nb::tuple lucas_lehmer(nb::handle exponent, nb::handle iterations, std::optional<std::string_view> device) {
  mersenne::TestOptions options{.progress = [](auto /*done*/, auto /*total*/) { detail::poll(); }};
  if (device) options.device = Device::parse(*device);
  if (!iterations.is_none()) options.iterations = Natural<std::uint64_t>(natural_of(iterations));
  const mersenne::TestResult result = released(mersenne::lucas_lehmer, natural_of(exponent), options);
  return nb::make_tuple(to_string(result.status), result.iterations, result.res64, result.exponent_factor,
                        to_string(result.device), result.words, result.seconds);
}

nb::list trial_factor(nb::handle p, nb::handle low, nb::handle high, std::optional<std::string_view> device) {
  mersenne::FactorOptions options{.progress = [](auto /*done*/, auto /*total*/) { detail::poll(); }};
  if (device) options.device = Device::parse(*device);
  nb::list factors;
  for (const u128 q :
       released(mersenne::trial_factor, natural_of(p), natural_of(low), natural_of(high), options))
    factors.append(to_int(q));
  return factors;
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
  module.def("trial_factor", trial_factor, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("lucas_lehmer", lucas_lehmer, nb::arg(), nb::arg().none(), nb::arg().none());
}

}  // namespace moduli::python
