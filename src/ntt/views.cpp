// The transform of an array of any type and stride.
#include "arrays/elementwise.hpp"
#include "arrays/formulas.hpp"
#include "moduli/arrays.hpp"
#include "ntt/cache.hpp"
#include "platform/streams.hpp"
#include "platform/threads.hpp"

namespace moduli {
namespace detail {
namespace {

template <class T>
void run(const NttPlan<T>& plan, bool inverse, T* values, std::size_t rows, const Site& site) {
  if (!site.is_gpu()) return inverse ? plan.cpu().inverse(values, rows) : plan.cpu().forward(values, rows);
  if (is_capturing(site.stream())) plan.mark_captured();
  const GpuNtt<T>& gpu = plan.gpu(site.device());
  inverse ? gpu.inverse(values, rows, site.stream()) : gpu.forward(values, rows, site.stream());
}

template <class T>
void transform(bool inverse, const View& a, const View& out, Moduli primes, const NttOptions& options,
               Site& site) {
  const std::size_t length = out.shape[-1].size;
  // Every plan is made, and so checked, before anything is written.
  Site host(Device::cpu(), site.stream());
  const View listed = host.input(primes.view);
  std::vector<std::shared_ptr<const NttPlan<T>>> plans;
  for (std::size_t i = 0; i < listed.shape.size(); ++i) {
    plans.push_back(cached_plan<T>(length, modulus_of(element_at(listed, listed.shape, i, nullptr)), options,
                                   DefaultRoot::standard));
  }
  if (out.shape.size() == 0) return;

  const bool in_place = is_row_of<T>(out) && out.on_gpu == site.is_gpu();
  const View work = in_place ? out : site.temporary(out.shape, Element::of<T>());
  primes.view = primes.view.with_axis(0);
  if (a.data != work.data || a.element.is_signed || !is_row_of<T>(a) || !a.shape.has_sizes_of(work.shape)) {
    mod(a, Output(work), primes, site.placement());
  }
  T* const values = reinterpret_cast<T*>(work.data);
  const std::size_t rows = out.shape.size() / length;
  if (plans.size() == 1) {
    run(*plans.front(), inverse, values, rows, site);
  } else {
    const Shape places = listed.shape.packed(1);
    parallel_for(
        rows, site.is_gpu() || rows * length < 65536 ? 1 : threads(), [&](std::size_t row, int /*worker*/) {
          std::size_t place = 0;
          for (std::size_t rest = row, axis = 1; axis <= static_cast<std::size_t>(places.axes()); ++axis) {
            const Shape::Axis own = places[-static_cast<int>(axis)];
            const std::size_t size = out.shape[-1 - static_cast<int>(axis)].size;
            if (own.size > 1) place += rest % size * own.stride;
            rest /= size;
          }
          run(*plans[place], inverse, values + row * length, 1, site);
        });
  }
  if (!in_place) copy(work, out, site.placement());
}

void transform(bool inverse, const View& a, const View& out, const Moduli& given, const NttOptions& options,
               Stream stream) {
  if (a.shape.axes() == 0 || a.shape[-1].size != out.shape[-1].size) {
    throw std::invalid_argument("the shapes are " + to_string(a.shape) + " and " + to_string(out.shape) +
                                ": give a transform's input and output rows of one length");
  }
  const Moduli primes = checked(given, stream);
  require_output(out, *primes.bound);
  require_broadcast(a, out.shape);
  require_broadcast(primes.view.with_axis(0), out.shape);
  Site site(placement_of(options.device, stream), {&a, &out, &primes.view});
  with_word(
      out.is_packed() && out.element.bytes <= 8 ? out.element.bytes : Element::holding(*primes.bound).bytes,
      [&]<class T>(T /*word*/) { transform<T>(inverse, a, out, primes, options, site); });
}

}  // namespace
}  // namespace detail

void ntt(const View& a, const Output& out, const Moduli& primes, const NttOptions& options, Stream stream) {
  detail::transform(false, a, out, primes, options, stream);
}

void intt(const View& a, const Output& out, const Moduli& primes, const NttOptions& options, Stream stream) {
  detail::transform(true, a, out, primes, options, stream);
}

}  // namespace moduli
