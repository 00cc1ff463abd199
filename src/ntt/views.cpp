// The transforms that need no plan.
#include "arrays/elementwise.hpp"
#include "moduli/arrays.hpp"
#include "ntt/row_plans.hpp"

namespace moduli {
namespace detail {
namespace {

/// Checks the arguments, and calls body(plans of the output's length, the forward work, site).
template <class Body>
void with_plans(const View& a, const View& out, const Moduli& given, const NttOptions& options, Stream stream,
                const Body& body) {
  const Moduli primes = checked(given, stream);
  require_output(out, *primes.bound);
  require_broadcast(a.slice(-1, 0, std::min<std::size_t>(a.shape[-1].size, 1)), out.shape);
  require_broadcast(primes.view.with_axis(0), out.shape);
  Site site(placement_of(options.device, stream), {&a, &out, &primes.view});
  const int bytes = out.element.bytes <= 8 ? out.element.bytes : Element::holding(*primes.bound).bytes;
  // A bound has the largest prime's bit length.
  const bool lazy = options.lazy && bit_length(*primes.bound) + 2 <= bit_length(out.element.max());
  with_word(bytes, [&]<class T>(T /*word*/) {
    body(RowPlans<T>(out.shape[-1].size, primes, options, stream),
         lazy ? NttWork::lazy_forward : NttWork::forward, site);
  });
}

}  // namespace
}  // namespace detail

using detail::NttWork;
using detail::Site;

void ntt(const View& a, const Output& out, const Moduli& primes, const NttOptions& options, Stream stream) {
  detail::require_same_rows(a.shape, out.shape);
  detail::with_plans(a, out, primes, options, stream, [&](const auto& plans, NttWork forward, Site& site) {
    plans.run_into(forward, a, out, nullptr, site);
  });
}

void intt(const View& a, const Output& out, const Moduli& primes, const NttOptions& options, Stream stream) {
  detail::require_same_rows(a.shape, out.shape);
  detail::with_plans(a, out, primes, options, stream,
                     [&](const auto& plans, NttWork /*forward*/, Site& site) {
                       plans.run_into(NttWork::inverse, a, out, nullptr, site);
                     });
}

void extend(const View& a, const Output& out, const Moduli& primes, const NttOptions& options,
            Stream stream) {
  const std::size_t length = a.shape[-1].size;
  if (a.shape.axes() == 0 || length == 0 || out.shape[-1].size % length != 0) {
    throw std::invalid_argument("the shapes are " + to_string(a.shape) + " and " + to_string(out.shape) +
                                ": give the output's rows a multiple of the input's length, which is not 0");
  }
  detail::with_plans(a, out, primes, options, stream, [&](const auto& plans, NttWork forward, Site& site) {
    if (out.shape.size() == 0) return;
    const View room = plans.room_for(out, false, site);
    plans.shortened(length).run(NttWork::inverse, a, room.slice(-1, 0, length), nullptr, site);
    mod(0, Output(detail::rest_of(room, -1, length)), 1, site.placement());
    plans.run(forward, room, room, nullptr, site);
    if (room.data != out.data) detail::copy(room, out, site.placement());
  });
}

}  // namespace moduli
