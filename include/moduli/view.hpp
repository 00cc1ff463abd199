// What the array calls take: integers of any type, shape and stride, on the host or on a GPU.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <span>
#include <string>

#include "moduli/arguments.hpp"
#include "moduli/device.hpp"

namespace moduli {

/// An integer type.
struct Element {
  std::uint8_t bytes;
  bool is_signed;

  template <Integer I>
  static constexpr Element of() {
    return {sizeof(I), detail::is_negative(static_cast<I>(-1))};
  }
  /// The narrowest of the unsigned types of 32, 64 and 128 bits that holds the number.
  static constexpr Element holding(u128 number) {
    return {static_cast<std::uint8_t>(number >> 32 == 0 ? 4 : number >> 64 == 0 ? 8 : 16), false};
  }
  [[nodiscard]] constexpr u128 max() const { return ~u128{0} >> (128 - 8 * bytes + (is_signed ? 1 : 0)); }
  friend constexpr bool operator==(Element, Element) = default;
};

/// The sizes of an array's axes, outermost first, and the bytes between neighbours along each.
class Shape {
 public:
  static constexpr int max_axes = 32;
  struct Axis {
    std::size_t size;
    std::ptrdiff_t stride;
  };

  // These touch only the axes in use, since a call on a few numbers makes several shapes.
  Shape() {}
  Shape(const Shape& other) { *this = other; }
  Shape& operator=(const Shape& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    count_ = other.count_;
    for (int i = 0; i < count_; ++i) axes_[i] = other.axes_[i];
    return *this;
  }
  /// Its strides are 0.
  Shape(std::initializer_list<std::size_t> sizes) {
    for (const std::size_t size : sizes) append({size, 0});
  }

  [[nodiscard]] int axes() const { return count_; }
  /// A negative index counts from the end. Past the start there are axes of size 1, as in broadcasting.
  [[nodiscard]] Axis operator[](int axis) const {
    return axis < -count_ ? Axis{1, 0} : axes_[axis < 0 ? axis + count_ : axis];
  }
  Axis& at(int axis) { return axes_[axis < 0 ? axis + count_ : axis]; }
  /// The number of elements.
  [[nodiscard]] std::size_t size() const;

  void append(Axis axis);
  /// The new axis has `after` axes after it.
  void insert(int after, Axis axis);
  void erase(int axis);

  /// The same sizes, with no gaps and the last axis fastest.
  [[nodiscard]] Shape packed(std::size_t element_bytes) const;
  [[nodiscard]] bool has_sizes_of(const Shape& other) const;

 private:
  int count_ = 0;
  Axis axes_[max_axes];
};

/// "(2, 3)"
std::string to_string(const Shape& shape);

/// The sizes that both stretch to, by NumPy's rule.
Shape broadcast(const Shape& a, const Shape& b);

/// An array that is owned elsewhere, or one number.
struct View {
  std::byte* data = nullptr;  ///< Null for a number, which is then in `number`.
  Element element;
  bool on_gpu = false;
  Shape shape;
  u128 number = 0;

  View(const void* first, Element type, bool gpu, const Shape& axes)
      : data(static_cast<std::byte*>(const_cast<void*>(first))), element(type), on_gpu(gpu), shape(axes) {}

  template <std::ranges::contiguous_range R, Integer I = std::ranges::range_value_t<R>>
  View(const R& host) : View(std::ranges::data(host), std::ranges::size(host), false) {}
  template <class I>
  View(DeviceSpan<I> span) : View(span.data(), span.size(), true) {}
  template <Integer I>
  View(const DeviceArray<I>& array) : View(array.span()) {}
  template <Integer I>
  View(I value) : number(static_cast<u128>(+value)) {
    const bool negative = detail::is_negative(value);
    element = {Element::holding(negative ? ~number << 1 : number).bytes, negative};
  }

  [[nodiscard]] bool is_number() const { return data == nullptr && shape.axes() == 0; }
  /// Whether it has no gaps and its last axis is fastest.
  [[nodiscard]] bool is_packed() const;

  /// The same numbers in other sizes. It must be packed.
  [[nodiscard]] View reshaped(const Shape& sizes) const;
  [[nodiscard]] View slice(int axis, std::size_t first, std::size_t count) const;
  /// Without that axis.
  [[nodiscard]] View at(int axis, std::size_t index) const;
  [[nodiscard]] View swapped(int axis, int other) const;
  /// With a new axis of size 1, which has `after` axes after it.
  [[nodiscard]] View with_axis(int after) const;

 private:
  template <class I>
  View(I* first, std::size_t size, bool gpu) : View(first, Element::of<std::remove_const_t<I>>(), gpu, {}) {
    shape.append({size, sizeof(I)});
  }
};

/// An array that may be written.
struct Output : View {
  /// The caller knows that it may be.
  explicit Output(const View& view) : View(view) {}

  template <std::ranges::contiguous_range R>
  requires std::ranges::borrowed_range<R> && std::ranges::output_range<R, std::ranges::range_value_t<R>>
  Output(R&& host) : View(host) {}  // NOLINT(bugprone-forwarding-reference-overload): an Output is no range.
  template <Integer I>
  requires(!std::is_const_v<I>) Output(DeviceSpan<I> span) : View(span) {}
  template <Integer I>
  Output(const DeviceArray<I>& array) : View(array) {}
};

/// A flat array as a matrix or a batch, in rows: shaped(values, {rows, columns}).
template <class A>
auto shaped(A&& array, const Shape& sizes) {
  using Result = std::conditional_t<std::is_convertible_v<A, Output>, Output, View>;
  return Result(View(array).reshaped(sizes));
}

/// One modulus, or an array of them that broadcasts as an operand does.
struct Moduli {
  View view;
  /// With the bit length of the largest m - 1, and at least that. If it is set, the moduli have been checked,
  /// and a 0 among them stands for 2^128.
  std::optional<u128> bound;

  template <std::convertible_to<AnyModulus> M>
  Moduli(const M& m) : view(AnyModulus(m).max() + 1), bound(AnyModulus(m).max()) {}
  template <std::convertible_to<View> A>
  requires(!std::convertible_to<A, AnyModulus>) Moduli(const A& array) : view(array) {}
};

/// An exponent of any size: its magnitude in 64-bit limbs, the least significant first.
struct LongExponent {
  std::span<const std::uint64_t> limbs;
  bool negative = false;
};

/// A call's last argument: the stream for arrays on a GPU, or a device to which host arrays are copied.
struct Placement {
  std::optional<Device> device;
  Stream stream = nullptr;
  /// The GPU that holds every array that is on one. The driver is then not asked, as it cannot be about
  /// memory that a graph allocates.
  std::optional<Device> known_gpu;
  /// Nobody will read the output after an error, so a call need not check all its values first.
  bool output_is_disposable = false;

  Placement() = default;
  Placement(Stream queue) : stream(queue) {}
  Placement(Device where) : device(where) {}
};

}  // namespace moduli
