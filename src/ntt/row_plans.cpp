#include "ntt/row_plans.hpp"

#include <array>
#include <utility>

#include "arrays/elementwise.hpp"
#include "moduli/arrays.hpp"

namespace moduli::detail {
namespace {

using std::ptrdiff_t;
using std::size_t;

template <class T>
bool has_words(const View& view, const Site& site) {
  std::uintptr_t places = reinterpret_cast<std::uintptr_t>(view.data) % alignof(T);
  for (int axis = 0; axis < view.shape.axes(); ++axis)
    places |= view.shape[axis].stride % ptrdiff_t{sizeof(T)};
  return view.element.bytes == sizeof(T) && view.on_gpu == site.is_gpu() && places == 0;
}

/// The axes before the last, merged where they can be, and the nearest in memory first.
struct Batch {
  Batch(const View& array, const Shape& places, const View* prepared) {
    const View rows = array.at(-1, 0);
    const View plans(nullptr, array.element, false, places);
    const View others = prepared == nullptr ? View(0) : prepared->at(-1, 0);
    lay_out(rows.shape, AxisOrder(rows.shape, &rows), std::array{&rows, &plans, &others}, space,
            std::array{&values, &primes, &factors});
    const auto [length, stride] = array.shape[-1];
    if (length == 1 || stride == array.element.bytes) return;
    const bool has_lines = values.strides[0] == array.element.bytes && primes.strides[0] == 0 &&
                           stride == ptrdiff_t(space.sizes[0]) * array.element.bytes;
    width = has_lines ? take(0) : 0;
  }

  /// Takes out the longest axis that keeps to one prime, and returns it with its size.
  std::pair<int, size_t> take_rows() {
    const auto rows_along = [&](int axis) { return primes.strides[axis] == 0 ? space.sizes[axis] : 1; };
    int best = 0;
    for (int axis = 1; axis < space.axes; ++axis) best = rows_along(axis) > rows_along(best) ? axis : best;
    return {best, rows_along(best) > 1 ? take(best) : 1};
  }

  size_t take(int axis) { return take_axis(axis, space, std::array{&values, &primes, &factors}); }

  Space space;
  Access values;
  Access primes;
  Access factors;
  size_t width = 1;  ///< 0 if the rows are neither contiguous nor the columns of whole matrices.
};

}  // namespace

template <class T>
RowPlans<T>::RowPlans(size_t length, const Moduli& primes, const NttOptions& options, Stream stream)
    : places_(primes.view.shape.packed(1)), bound_(*primes.bound) {
  Site host(Device::cpu(), stream);
  const View listed = host.input(primes.view);
  for (size_t i = 0; i < places_.size(); ++i) {
    plans_.push_back(cached_plan<T>(length, modulus_of(element_at(listed, places_, i, nullptr)), options,
                                    DefaultRoot::standard));
    primes_.push_back(plans_.back()->spec().prime);
  }
}

template <class T>
RowPlans<T> RowPlans<T>::shortened(size_t length) const {
  RowPlans result = *this;
  for (auto& plan : result.plans_) {
    const NttSpec<T> spec = plan->spec();
    const T root = Modulus(spec.prime).pow(spec.root, spec.length / length);
    plan = cached_plan<T>(length, spec.prime, {.root = root}, DefaultRoot::standard);
  }
  return result;
}

template <class T>
Moduli RowPlans<T>::primes() const {
  if (primes_.size() == 1) return primes_[0];
  Moduli all = shaped(primes_, places_).with_axis(0);
  all.bound = bound_;
  return all;
}

template <class T>
Output RowPlans<T>::room_for(const View& out, bool has_factors, Site& site) const {
  const auto suits = [&](const View& room) {
    const size_t width = Batch(room, places_, nullptr).width;
    return width == 1 || (width > 1 && !has_factors);
  };
  if (has_words<T>(out, site) && suits(out)) return Output(out);
  // In the output's order if that suits, so that copying to it is no transposition.
  const Output rows = site.temporary(out.shape, Element::of<T>());
  Output alike = rows;
  ptrdiff_t stride = sizeof(T);
  const AxisOrder order(out.shape, &out);
  for (const int axis : std::span<const int>(order)) {
    alike.shape.at(axis).stride = std::exchange(stride, stride * ptrdiff_t(out.shape[axis].size));
  }
  return suits(alike) ? alike : rows;
}

template <class T>
void RowPlans<T>::run(NttWork work, const View& input, const View& values, const View* factors,
                      const Site& site) const {
  View source = input;
  source.data = values.data;
  const bool reads_input = has_words<T>(input, site) && same_places(source, values) &&
                           bound_ <= input.element.max() &&
                           (input.data == values.data || !overlap(input, values));
  if (!reads_input) mod(input, Output(values), primes(), site.stream());

  Batch batch(values, places_, factors);
  const auto [axis, rows] = batch.take_rows();
  const auto in_words = [](ptrdiff_t bytes) { return bytes / ptrdiff_t{sizeof(T)}; };
  std::vector<Share<NttPlan<T>>> shares;
  for (size_t i = 0; i < batch.space.count; ++i) {
    shares.push_back({plans_[batch.primes.offset(batch.space, i)].get(),
                      in_words(batch.values.offset(batch.space, i)),
                      in_words(batch.factors.offset(batch.space, i))});
  }
  detail::run<T>({.work = work,
                  .values = reinterpret_cast<T*>(values.data),
                  .rows = rows,
                  .width = batch.width,
                  .gap = rows == 1 ? 0
                                   : in_words(batch.values.strides[axis]) -
                                         ptrdiff_t(values.shape[-1].size * batch.width),
                  .source = reinterpret_cast<const T*>(reads_input ? input.data : values.data),
                  .source_is_signed = reads_input && input.element.is_signed,
                  .factors = reinterpret_cast<const T*>(batch.factors.data),
                  .factor_pitch = rows == 1 ? 0 : in_words(batch.factors.strides[axis])},
                 shares, site.device(), site.stream());
}

template <class T>
void RowPlans<T>::run_into(NttWork work, const View& input, const View& out, const View* factors,
                           Site& site) const {
  if (out.shape.size() == 0) return;
  const View room = room_for(out, factors != nullptr, site);
  run(work, input, room, factors, site);
  if (room.data != out.data) copy(room, out, site.placement());
}

template class RowPlans<std::uint32_t>;
template class RowPlans<std::uint64_t>;
template class RowPlans<u128>;

void require_same_rows(const Shape& a, const Shape& b) {
  if (a.axes() > 0 && b.axes() > 0 && a[-1].size == b[-1].size) return;
  throw std::invalid_argument("the shapes are " + to_string(a) + " and " + to_string(b) +
                              ": give both rows of one length");
}

}  // namespace moduli::detail
