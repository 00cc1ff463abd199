// What the floating array calls take: floats or doubles of any shape and stride, on the host or on a GPU.
#pragma once

#include <bit>

#include "moduli/core/floating/format.hpp"
#include "moduli/view.hpp"

namespace moduli {

/// An array that is owned elsewhere, or one number.
struct Reals {
  View bits;  ///< Its elements are unsigned words of the same size.

  /// The words are known to be floats or doubles.
  explicit Reals(const View& words) : bits(words) {}

  template <FloatingType T>
  Reals(const T* first, bool on_gpu, const Shape& axes) : bits(first, {sizeof(T), false}, on_gpu, axes) {}
  template <std::ranges::contiguous_range R, FloatingType T = std::ranges::range_value_t<R>>
  Reals(const R& host)
      : Reals(std::ranges::data(host), false, Shape{std::ranges::size(host)}.packed(sizeof(T))) {}
  template <class T>
  requires FloatingType<std::remove_const_t<T>> Reals(DeviceSpan<T> span)
      : Reals(span.data(), true, Shape{span.size()}.packed(sizeof(T))) {}
  template <FloatingType T>
  Reals(const DeviceArray<T>& array) : Reals(array.span()) {}
  /// A call rounds it to the type of its arrays.
  template <RealOperand T>
  Reals(T number)
      : bits(std::bit_cast<typename detail::Format<RealOf<T>>::Bits>(static_cast<RealOf<T>>(number))) {
    bits.element.bytes = sizeof(RealOf<T>);
  }
};

/// An array that may be written.
struct RealOutput : Reals {
  /// The caller knows that it may be.
  explicit RealOutput(const Reals& array) : Reals(array) {}

  template <std::ranges::contiguous_range R, FloatingType T = std::ranges::range_value_t<R>>
  requires std::ranges::borrowed_range<R> && std::ranges::output_range<R, T>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a RealOutput is no range.
  RealOutput(R&& host) : Reals(host) {}
  template <FloatingType T>
  RealOutput(DeviceSpan<T> span) : Reals(span) {}
  template <FloatingType T>
  RealOutput(const DeviceArray<T>& array) : Reals(array) {}
};

/// A flat array as a matrix or a batch, in rows.
template <class A>
requires std::is_convertible_v<A, Reals> &&
    (!std::is_convertible_v<A, View>)auto shaped(A&& array, const Shape& sizes) {
  using Result = std::conditional_t<std::is_convertible_v<A, RealOutput>, RealOutput, Reals>;
  return Result(Reals(Reals(array).bits.reshaped(sizes)));
}

}  // namespace moduli
