// Where a call runs: its device and stream, and the copies and temporaries that it needs there.
#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <vector>

#include "moduli/view.hpp"

namespace moduli::detail {

/// Whether writing one may change the other.
bool overlap(const View& a, const View& b);

/// Whether each element of b has the same bytes as that of a, with a stretched to its shape.
bool same_places(const View& a, const View& b);

inline bool same_array(const View& a, const View& b) {
  return a.element == b.element && a.shape.has_sizes_of(b.shape) && same_places(a, b);
}

/// The rest of an axis, from `first`.
inline View rest_of(const View& view, int axis, std::size_t first) {
  return view.slice(axis, first, view.shape[axis].size - first);
}

/// Whether the view may be read as a plain array of T.
template <class T>
bool is_row_of(const View& view) {
  return view.element.bytes == sizeof(T) && view.is_packed() &&
         reinterpret_cast<std::uintptr_t>(view.data) % alignof(T) == 0;
}

/// For the calls whose options name the CPU unless they name a GPU.
inline Placement placement_of(Device device, Stream stream) {
  Placement where = stream;
  if (device.is_cuda()) where.device = device;
  return where;
}

class Site {
 public:
  /// The named device, or else the GPU of the views that are on one, or else the CPU. Null views are skipped.
  Site(const Placement& where, std::initializer_list<const View*> views);
  Site(Device device, Stream stream) : device_(device), stream_(stream) {}

  [[nodiscard]] Device device() const { return device_; }
  [[nodiscard]] Stream stream() const { return stream_; }
  [[nodiscard]] bool is_gpu() const { return device_.is_cuda(); }
  /// For calls on arrays that are here already.
  [[nodiscard]] Placement placement() const {
    Placement where = stream_;
    if (is_gpu()) where.known_gpu = device_;
    return where;
  }

  /// Packed, not initialised, and alive as long as this object.
  Output temporary(const Shape& sizes, Element element);
  /// The view if it is here, or else a copy.
  View input(const View& view);
  /// A packed copy. An axis that only repeats its values still does so.
  View copy_of(const View& view);
  /// The view if it is here and may be written at once, or else a stand-in, which `finish` copies to it.
  Output output(const View& view, bool at_once = true);
  void finish();

 private:
  Device device_;
  Stream stream_;
  std::vector<std::shared_ptr<std::byte>> memory_;
  std::vector<std::pair<View, View>> pending_;  // Stand-ins, and their outputs.
};

/// Between arrays of the same element size, or numbers that both types hold. `from` broadcasts.
void copy(const View& from, const View& to, const Placement& where);

/// The bits of the element that is so many places in, in row order, with `view` stretched to the sizes.
u128 element_at(const View& view, const Shape& sizes, std::size_t index, Stream stream);

/// "element 7", or "element (1, 3)"
std::string place_text(const Shape& sizes, std::size_t index);

/// An output of those sizes: as it is, or reshaped if it is flat.
View conformed(const View& out, const Shape& sizes);

/// Throws unless each of the view's elements is its own, and holds residues up to the bound.
void require_output(const View& out, u128 bound);

}  // namespace moduli::detail
