#include <utility>

#include "arrays/job.hpp"

namespace moduli::detail {

void lay_out(const Shape& sizes, std::span<const int> axes, std::span<const View* const> views, Space& space,
             std::span<Access* const> accesses) {
  for (std::size_t i = 0; i < views.size(); ++i) {
    Access& access = *accesses[i];
    access.data = views[i] != nullptr ? views[i]->data : nullptr;
    access.element = views[i] != nullptr ? views[i]->element : Element::of<std::uint32_t>();
    access.number = views[i] != nullptr ? views[i]->number : 0;
    access.flat = true;
    access.strides[0] = 0;
  }
  space.axes = 0;
  space.count = space.sizes[0] = 1;
  for (const int axis : axes) {
    const std::size_t size = sizes[axis].size;
    if (size == 1) continue;
    const int last = space.axes - 1;
    bool merges = last >= 0;
    for (std::size_t i = 0; i < views.size(); ++i) {
      Access& access = *accesses[i];
      const Shape::Axis own = views[i] != nullptr ? views[i]->shape[axis] : Shape::Axis{1, 0};
      const std::ptrdiff_t stride = access.strides[space.axes] = own.size == 1 ? 0 : own.stride;
      if (last < 0 || stride == access.strides[last] * static_cast<std::ptrdiff_t>(space.sizes[last]))
        continue;
      merges = access.flat = false;
    }
    space.count *= size;
    if (merges) {
      space.sizes[last] *= size;
    } else {
      space.sizes[space.axes++] = size;
    }
  }
  space.axes = std::max(space.axes, 1);
}

std::size_t take_axis(int axis, Space& space, std::span<Access* const> accesses) {
  for (Access* access : accesses) access->flat = false;
  space.count /= space.sizes[axis];
  return std::exchange(space.sizes[axis], 1);
}

}  // namespace moduli::detail
