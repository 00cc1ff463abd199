// Moves elements of any type and stride to and from a row of words.
#include "arrays/cpu/kernels.hpp"
#include "arrays/formulas.hpp"
#include "platform/shuffles.hpp"

namespace moduli::MODULI_ISA {
namespace {

using detail::cpu::Stretch;

/// Calls move(place in the array, index in the stretch) for each element, of type I.
template <class I, class Move>
MODULI_INLINE void for_each_element(const Stretch& stretch, const Move& move) {
  const detail::Space& space = *stretch.space;
  const std::ptrdiff_t* strides = stretch.access->strides;
  const int axes = stretch.access->flat ? 1 : space.axes;
  const std::size_t run = axes == 1 ? space.count : space.sizes[0];
  const std::ptrdiff_t stride = strides[0];
  const std::size_t count = stretch.count;
  std::size_t digits[Shape::max_axes];
  digits[0] = axes == 1 ? stretch.first : stretch.first % run;
  for (std::size_t rest = stretch.first, axis = 1; axis < static_cast<std::size_t>(axes); ++axis) {
    rest /= space.sizes[axis - 1];
    digits[axis] = rest % space.sizes[axis];
  }
  std::byte* row = stretch.base + stretch.access->offset(space, stretch.first - digits[0]);
  for (std::size_t done = 0, skipped = digits[0]; done < count; skipped = 0) {
    const std::size_t length = count - done < run - skipped ? count - done : run - skipped;
    std::byte* place = row + static_cast<std::ptrdiff_t>(skipped) * stride;
    if (stride == sizeof(I) && length >= 8) {
      for (std::size_t i = 0; i < length; ++i) move(place + i * sizeof(I), done + i);
    } else {
      for (std::size_t i = 0; i < length; ++i, place = opaque(place + stride)) move(place, done + i);
    }
    done += length;
    for (int axis = 1; axis < axes; ++axis) {
      row += strides[axis];
      if (++digits[axis] < space.sizes[axis]) break;
      row -= static_cast<std::ptrdiff_t>(space.sizes[axis]) * strides[axis];
      digits[axis] = 0;
    }
  }
}

}  // namespace

void gather(const Stretch& from, void* words, int word_bytes) {
  detail::with_word(word_bytes, [&]<class T>(T /*word*/) {
    detail::with_type(from.access->element, [&]<class I>(I /*element*/) {
      for_each_element<I>(from, [to = static_cast<T*>(words)](const std::byte* place, std::size_t i) {
        to[i] = static_cast<T>(+load<I>(place));
      });
    });
  });
}

void scatter(const void* words, int word_bytes, const Stretch& to) {
  detail::with_word(word_bytes, [&]<class T>(T /*word*/) {
    detail::with_type({to.access->element.bytes, false}, [&]<class I>(I /*element*/) {
      for_each_element<I>(to, [from = static_cast<const T*>(words)](std::byte* place, std::size_t i) {
        store(place, static_cast<I>(from[i]));
      });
    });
  });
}

}  // namespace moduli::MODULI_ISA
