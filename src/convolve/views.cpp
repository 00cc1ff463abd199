// The convolution of arrays of any type and stride.
#include "arrays/formulas.hpp"
#include "arrays/site.hpp"
#include "moduli/arrays.hpp"
#include "moduli/convolve.hpp"

namespace moduli {

void convolve_views(const View& a, const View& b, const Output& out, AnyModulus modulus,
                    const ConvolveOptions& options, Stream stream) {
  if (a.shape.axes() != 1 || b.shape.axes() != 1) {
    throw std::invalid_argument("the shapes are " + to_string(a.shape) + " and " + to_string(b.shape) +
                                ": give convolve two arrays of one axis");
  }
  const View target = detail::conformed(out, {convolve_size(a.shape.size(), b.shape.size(), options)});
  detail::require_output(target, modulus.max());
  detail::Site site(detail::placement_of(options.device, stream), {&a, &b, &out});
  detail::with_word(
      std::max<int>(Element::holding(modulus.max()).bytes, std::min<int>(out.element.bytes, 8)),
      [&]<class T>(T /*word*/) {
        const auto is_ready = [&](const View& view) {
          return detail::is_row_of<T>(view) && view.on_gpu == site.is_gpu();
        };
        const auto words_of = [&](const View& view) -> View {
          if (is_ready(view) && !view.element.is_signed) return view;
          const Output words = site.temporary(view.shape, Element::of<T>());
          mod(view, words, modulus, site.placement());
          return words;
        };
        const View first = words_of(a);
        const bool square = a.data == b.data && a.element == b.element &&
                            a.shape[0].size == b.shape[0].size && a.shape[0].stride == b.shape[0].stride;
        const View second = square ? first : words_of(b);
        const View result = is_ready(target) ? target : site.temporary(target.shape, Element::of<T>());
        const auto span = [](const View& view) {
          return std::span(reinterpret_cast<T*>(view.data), view.shape.size());
        };
        const auto gpu_span = [&](const View& view) {
          return DeviceSpan(span(view).data(), span(view).size());
        };
        if (site.is_gpu()) {
          convolve<T>(gpu_span(first), gpu_span(second), gpu_span(result), modulus, options, stream);
        } else {
          convolve<T>(span(first), span(second), span(result), modulus, options);
        }
        if (result.data != target.data) detail::copy(result, target, stream);
      });
}

}  // namespace moduli
