// How a GPU thread reads and writes elements of any type and stride.
#pragma once

#include "arrays/formulas.hpp"
#include "platform/launch.cuh"

namespace moduli::detail::cuda {

inline constexpr int array_threads = 256;

/// A space, with what divides by its sizes.
struct Grid {
  Space space;
  std::uint64_t reciprocals[Shape::max_axes];

  Grid(const Space& given) : space(given) {
    for (int axis = 0; axis < space.axes; ++axis)
      reciprocals[axis] = Divisor::of(space.sizes[axis]).reciprocal;
  }

  [[nodiscard]] __device__ __forceinline__ std::ptrdiff_t offset(const Access& access,
                                                                 std::size_t index) const {
    std::ptrdiff_t sum = 0;
    int axis = 0;
    if (!access.flat) {
#pragma unroll 1
      for (; axis + 1 < space.axes; ++axis) {
        const auto [quotient, digit] = Divisor{space.sizes[axis], reciprocals[axis]}.divide(index);
        sum += static_cast<std::ptrdiff_t>(digit) * access.strides[axis];
        index = quotient;
      }
    }
    return sum + static_cast<std::ptrdiff_t>(index) * access.strides[axis];
  }
};

/// A thread's K indices, `step` apart. Those past the last repeat it, so they can be read but not written.
template <int K>
struct Indices {
  std::size_t first;
  std::size_t step;
  std::size_t count;

  [[nodiscard]] __device__ bool has(int k) const { return first + k * step < count; }
  __device__ std::size_t operator[](int k) const { return min(first + k * step, count - 1); }

  __device__ __forceinline__ void locate(const Grid& grid, const Access& access, std::byte* base,
                                         std::byte* (&places)[K]) const {
    if (access.flat && has(K - 1)) {
      const std::ptrdiff_t stride = static_cast<std::ptrdiff_t>(step) * access.strides[0];
      places[0] = base + static_cast<std::ptrdiff_t>(first) * access.strides[0];
      MODULI_UNROLL
      for (int k = 1; k < K; ++k) places[k] = places[k - 1] + stride;
    } else {
      MODULI_UNROLL
      for (int k = 0; k < K; ++k) places[k] = base + grid.offset(access, (*this)[k]);
    }
  }
};

/// A 128-bit element may be aligned only as its halves are.
template <class I>
__device__ __forceinline__ I element_at(const std::byte* place) {
  if constexpr (sizeof(I) == 16) {
    return joined({element_at<std::uint64_t>(place + 8), element_at<std::uint64_t>(place)});
  } else {
    return *reinterpret_cast<const I*>(place);
  }
}

template <class I>
__device__ __forceinline__ void set_element(std::byte* place, I value) {
  if constexpr (sizeof(I) == 16) {
    set_element(place, halves(value).low);
    set_element(place + 8, halves(value).high);
  } else {
    *reinterpret_cast<I*>(place) = value;
  }
}

/// All the loads start before any is needed.
template <class T, int K>
__device__ __forceinline__ void read(const Grid& grid, const Access& access, const Indices<K>& indices,
                                     T (&words)[K], std::ptrdiff_t shift = 0) {
  if (access.data == nullptr) {
    MODULI_UNROLL
    for (T& word : words) word = static_cast<T>(access.number);
    return;
  }
  std::byte* places[K];
  indices.locate(grid, access, access.data + shift, places);
  with_type(access.element, [&]<class I>(I /*element*/) {
    MODULI_UNROLL
    for (int k = 0; k < K; ++k) words[k] = static_cast<T>(element_at<I>(places[k]));
  });
}

template <class T, int K>
__device__ __forceinline__ void write(const Grid& grid, const Access& access, const Indices<K>& indices,
                                      const T (&words)[K], std::ptrdiff_t shift = 0) {
  std::byte* places[K];
  indices.locate(grid, access, access.data + shift, places);
  with_type({access.element.bytes, false}, [&]<class I>(I /*element*/) {
    MODULI_UNROLL
    for (int k = 0; k < K; ++k) {
      if (indices.has(k)) set_element(places[k], static_cast<I>(words[k]));
    }
  });
}

/// Out of line, since a kernel has many places that seldom need them.
template <class T>
__device__ __noinline__ Modulus<T> new_modulus(T word) {
  return modulus_of(word);
}

template <class T>
__device__ __forceinline__ T residue_of(const Modulus<T>& m, T word, const Access& access) {
  return canonical(m, word, largest_positive<T>(access.element.is_signed));
}

/// The modulus of a job that has only one, or else any.
template <class T>
Modulus<T> first_modulus(const MapJob& job) {
  return modulus_of(job.moduli.data == nullptr ? static_cast<T>(job.moduli.number) : T{1});
}

}  // namespace moduli::detail::cuda
