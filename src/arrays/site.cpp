#include "arrays/site.hpp"

#include <cstring>
#include <numeric>

#include "moduli/arrays.hpp"
#include "moduli/number_theory.hpp"
#include "platform/memory.hpp"
#include "platform/streams.hpp"

namespace moduli::detail {
namespace {

struct Extent {
  std::uintptr_t begin;
  std::uintptr_t end;
  std::ptrdiff_t period;  // Divides every stride.
};

Extent extent_of(const View& view) {
  const auto first = reinterpret_cast<std::uintptr_t>(view.data);
  Extent extent{first, first + view.element.bytes, 0};
  for (int i = 0; i < view.shape.axes(); ++i) {
    const auto [size, stride] = view.shape[i];
    if (size == 0) return {};
    if (size == 1) continue;
    (stride < 0 ? extent.begin : extent.end) += (size - 1) * stride;
    extent.period = std::gcd(extent.period, stride);
  }
  return extent;
}

Device gpu_of(const View& view) {
  const std::ptrdiff_t alignment = std::min<int>(view.element.bytes, 8);
  if (extent_of(view).period % alignment != 0) {
    throw std::invalid_argument(
        "an array on a GPU has misaligned strides: use multiples of its element's size");
  }
  return detail::gpu_of(view.data, alignment);
}

/// The same array without the repeats along its axes of stride 0.
View distinct(View view) {
  for (int i = 0; i < view.shape.axes(); ++i) {
    if (view.shape[i].stride == 0) view.shape.at(i).size = std::min<std::size_t>(view.shape[i].size, 1);
  }
  return view;
}

View as_unsigned(View view) {
  view.element.is_signed = false;
  return view;
}

}  // namespace

bool overlap(const View& a, const View& b) {
  if (a.data == nullptr || b.data == nullptr) return false;
  const Extent first = extent_of(a);
  const Extent second = extent_of(b);
  if (first.end <= second.begin || second.end <= first.begin) return false;
  // Two columns of one matrix take turns.
  const std::ptrdiff_t period = std::gcd(first.period, second.period);
  if (period == 0) return true;
  const std::ptrdiff_t lead = ((b.data - a.data) % period + period) % period;
  return lead < a.element.bytes || period - lead < b.element.bytes;
}

bool same_places(const View& a, const View& b) {
  for (int axis = -b.shape.axes(); axis < 0; ++axis) {
    const auto [size, stride] = b.shape[axis];
    if (size > 1 && (a.shape[axis].size != size || a.shape[axis].stride != stride)) return false;
  }
  return a.data == b.data && a.element.bytes == b.element.bytes;
}

Site::Site(const Placement& where, std::initializer_list<const View*> views) : stream_(where.stream) {
  std::optional<Device> found = where.device;
  if (found) require(*found);
  for (const View* view : views) {
    if (view == nullptr || !view->on_gpu || view->shape.size() == 0) continue;
    const Device own = where.known_gpu ? *where.known_gpu : gpu_of(*view);
    if (found && own != *found) {
      throw std::invalid_argument("an array is on " + to_string(own) + ", and the call is on " +
                                  to_string(*found) + ": copy it there");
    }
    found = own;
  }
  device_ = found.value_or(Device::cpu());
}

Output Site::temporary(const Shape& sizes, Element element) {
  const std::size_t count = std::max<std::size_t>(sizes.size(), 1);
  if (is_gpu()) {
    memory_.push_back(stream_allocate(count * element.bytes, device_, stream_));
  } else {
    memory_.push_back(allocate_scratch(count, element.bytes));
  }
  return Output({memory_.back().get(), element, is_gpu(), sizes.packed(element.bytes)});
}

View Site::input(const View& view) {
  return view.on_gpu == is_gpu() || view.is_number() ? view : copy_of(view);
}

View Site::copy_of(const View& view) {
  const View source = distinct(view);
  View result = temporary(source.shape, view.element);
  copy(source, result, placement());
  for (int i = 0; i < view.shape.axes(); ++i) {
    if (view.shape[i].stride == 0) result.shape.at(i) = view.shape[i];
  }
  return result;
}

Output Site::output(const View& view, bool at_once) {
  if (at_once && view.on_gpu == is_gpu()) return Output(view);
  return Output(pending_.emplace_back(temporary(view.shape, view.element), view).first);
}

void Site::finish() {
  for (const auto& [stand_in, output] : pending_) copy(stand_in, output, placement());
}

void copy(const View& from, const View& to, const Placement& where) {
  Stream stream = where.stream;
  if (to.shape.size() == 0) return;
  if (from.on_gpu == to.on_gpu || from.is_number()) {
    const auto all = Modulus<u128>::power_of_two(8 * std::min(from.element.bytes, to.element.bytes));
    return mod(as_unsigned(from), Output(as_unsigned(to)), all, where);
  }
  // What crosses to the other device is packed.
  const Device gpu = gpu_of(from.on_gpu ? from : to);
  Site source(from.on_gpu ? gpu : Device::cpu(), stream);
  Site target(to.on_gpu ? gpu : Device::cpu(), stream);
  const View sent = from.is_packed() ? from : source.temporary(from.shape, from.element);
  if (sent.data != from.data) copy(from, sent, stream);
  const bool fits =
      to.is_packed() && to.element.bytes == from.element.bytes && to.shape.has_sizes_of(from.shape);
  const View received = fits ? to : target.temporary(from.shape, from.element);
  stream_copy(received.data, sent.data, sent.shape.size() * sent.element.bytes, gpu, stream);
  if (!fits) copy(received, to, stream);
}

u128 element_at(const View& view, const Shape& sizes, std::size_t index, Stream stream) {
  View one = view;
  for (int axis = -1; one.shape.axes() > 0; index /= sizes[axis--].size) {
    one = one.at(-1, one.shape[-1].size == 1 ? 0 : index % sizes[axis].size);
  }
  u128 bits = one.number;
  if (!one.is_number()) copy(one, {&bits, one.element, false, {}}, stream);
  const int spare = 128 - 8 * view.element.bytes;
  return view.element.is_signed ? static_cast<i128>(bits << spare) >> spare : bits;
}

std::string place_text(const Shape& sizes, std::size_t index) {
  if (sizes.axes() <= 1) return "element " + std::to_string(index);
  Shape place = sizes;
  for (int axis = sizes.axes() - 1; axis >= 0; index /= sizes[axis--].size) {
    place.at(axis).size = index % sizes[axis].size;
  }
  return "element " + to_string(place);
}

View conformed(const View& out, const Shape& sizes) {
  if (out.shape.has_sizes_of(sizes)) return out;
  if (out.shape.axes() == 1 && out.shape.size() == sizes.size() && out.is_packed())
    return out.reshaped(sizes);
  throw std::invalid_argument("the output has the shape " + to_string(out.shape) + ": give it " +
                              to_string(sizes));
}

void require_output(const View& out, u128 bound) {
  if (out.is_number()) throw std::invalid_argument("the output is a number: give an array");
  if (bound > out.element.max()) {
    throw std::invalid_argument("the output's type holds numbers up to " + to_string(out.element.max()) +
                                ", and the residues need " + std::to_string(bit_length(bound)) +
                                " bits: use a wider unsigned type");
  }
  for (int i = 0; i < out.shape.axes(); ++i) {
    if (out.shape[i].stride == 0 && out.shape[i].size > 1 && out.shape.size() > 0) {
      throw std::invalid_argument("the output repeats its elements: give each its own place");
    }
  }
}

}  // namespace moduli::detail
