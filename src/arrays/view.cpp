#include "moduli/view.hpp"

#include <cstdint>
#include <stdexcept>

namespace moduli {
namespace {

void require_axis(const Shape& shape, int axis) {
  if (axis >= -shape.axes() && axis < shape.axes()) return;
  throw std::invalid_argument("an array of shape " + to_string(shape) + " has no axis " +
                              std::to_string(axis));
}

}  // namespace

std::size_t Shape::size() const {
  std::size_t product = 1;
  bool overflows = false;
  for (int i = 0; i < count_; ++i) {
    if (axes_[i].size == 0) return 0;
    overflows |= __builtin_mul_overflow(product, axes_[i].size, &product);
  }
  if (!overflows && product >> 59 == 0) return product;
  throw std::invalid_argument("the shape " + to_string(*this) +
                              " is too large: use fewer than 2^59 elements");
}

void Shape::append(Axis axis) {
  if (count_ == max_axes) throw std::invalid_argument("an array has too many axes: use at most 32");
  axes_[count_++] = axis;
}

void Shape::insert(int after, Axis axis) {
  append(axis);
  if (after < count_) std::rotate(axes_ + count_ - 1 - after, axes_ + count_ - 1, axes_ + count_);
  if (after >= count_) --count_;  // Broadcasting supplies it.
}

void Shape::erase(int axis) {
  std::copy(&at(axis) + 1, axes_ + count_, &at(axis));
  --count_;
}

Shape Shape::packed(std::size_t element_bytes) const {
  Shape result = *this;
  for (int i = count_ - 1; i >= 0; element_bytes *= axes_[i--].size) {
    result.axes_[i].stride = static_cast<std::ptrdiff_t>(element_bytes);
  }
  return result;
}

bool Shape::has_sizes_of(const Shape& other) const {
  return std::equal(axes_, axes_ + count_, other.axes_, other.axes_ + other.count_,
                    [](Axis a, Axis b) { return a.size == b.size; });
}

std::string to_string(const Shape& shape) {
  std::string text = "(";
  for (int i = 0; i < shape.axes(); ++i) text += (i > 0 ? ", " : "") + std::to_string(shape[i].size);
  return text + (shape.axes() == 1 ? ",)" : ")");
}

Shape broadcast(const Shape& a, const Shape& b) {
  Shape both;
  for (int axis = -std::max(a.axes(), b.axes()); axis < 0; ++axis) {
    if (a[axis].size != b[axis].size && a[axis].size != 1 && b[axis].size != 1) {
      throw std::invalid_argument("the shapes " + to_string(a) + " and " + to_string(b) +
                                  " do not broadcast: give each axis the same size in both, or 1");
    }
    both.append({a[axis].size == 1 ? b[axis].size : a[axis].size, 0});
  }
  return both;
}

bool View::is_packed() const {
  const Shape tight = shape.packed(element.bytes);
  for (int i = 0; i < shape.axes(); ++i) {
    if (shape[i].size > 1 && shape[i].stride != tight[i].stride) return shape.size() == 0;
  }
  return true;
}

View View::reshaped(const Shape& sizes) const {
  if (sizes.size() != shape.size() || !is_packed() || is_number()) {
    throw std::invalid_argument("an array of shape " + to_string(shape) + " cannot take the shape " +
                                to_string(sizes) + ": give " + std::to_string(sizes.size()) +
                                " values with no gaps");
  }
  return {data, element, on_gpu, sizes.packed(element.bytes)};
}

View View::slice(int axis, std::size_t first, std::size_t count) const {
  require_axis(shape, axis);
  if (first > shape[axis].size || count > shape[axis].size - first) {
    throw std::invalid_argument("a slice leaves an array of shape " + to_string(shape));
  }
  View part = *this;
  part.data += static_cast<std::ptrdiff_t>(first) * shape[axis].stride;
  part.shape.at(axis).size = count;
  return part;
}

View View::at(int axis, std::size_t index) const {
  View part = slice(axis, index, 1);
  part.shape.erase(axis);
  return part;
}

View View::swapped(int axis, int other) const {
  require_axis(shape, axis);
  require_axis(shape, other);
  View turned = *this;
  std::swap(turned.shape.at(axis), turned.shape.at(other));
  return turned;
}

View View::with_axis(int after) const {
  View wider = *this;
  if (!is_number()) wider.shape.insert(after, {1, 0});
  return wider;
}

}  // namespace moduli
