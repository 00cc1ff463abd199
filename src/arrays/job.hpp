// Array work that has been checked and laid out, as the back ends take it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "moduli/view.hpp"

namespace moduli::detail {

enum class Op {
  reduce,
  add,
  sub,
  mul,
  mul_add,
  pow,
  invert,
  sqrt,
  agree,  ///< Fails unless a = b.
  is_prime
};

MODULI_INLINE constexpr int operands_of(Op op) {
  if (op == Op::mul_add) return 3;
  return op == Op::reduce || op == Op::invert || op == Op::sqrt || op == Op::is_prime ? 1 : 2;
}

/// Memory takes about as long as the arithmetic.
MODULI_INLINE constexpr bool is_light(Op op) { return op <= Op::mul_add; }

/// Indices below `count`, as digits in a mixed radix with the fastest axis first. It has at least one axis.
struct Space {
  int axes;
  std::size_t count;
  std::size_t sizes[Shape::max_axes];
};

/// Where each index of a space lies in an array.
struct Access {
  std::byte* data;  ///< Null if every element is `number`.
  Element element;
  bool flat;  ///< The offset is just the index times the first stride.
  u128 number;
  std::ptrdiff_t strides[Shape::max_axes];

  [[nodiscard]] MODULI_INLINE std::ptrdiff_t offset(const Space& space, std::size_t index) const {
    std::ptrdiff_t sum = 0;
    int axis = 0;
    for (; !flat && axis + 1 < space.axes; index /= space.sizes[axis++]) {
      sum += static_cast<std::ptrdiff_t>(index % space.sizes[axis]) * strides[axis];
    }
    return sum + static_cast<std::ptrdiff_t>(index) * strides[axis];
  }
};

/// Drops the axes of size 1, and merges those that all the arrays cross as one. `axes` count from the end of
/// `sizes` and of each view, and the first becomes the fastest. A null view is skipped.
void lay_out(const Shape& sizes, std::span<const int> axes, std::span<const View* const> views, Space& space,
             std::span<Access* const> accesses);

/// Leaves only the axis' first place in the space, and returns its size. Its strides stay in the accesses.
std::size_t take_axis(int axis, Space& space, std::span<Access* const> accesses);

inline constexpr std::size_t no_failure = SIZE_MAX;

/// out = op(operands) mod moduli, at each index.
struct MapJob {
  Op op;
  u128 bound;  ///< As in Moduli.
  bool writes;
  /// If there are limbs, they are the exponent's magnitude, and the second operand gives only its sign.
  const std::uint64_t* limbs;
  std::size_t limb_count;
  Space space;
  Access operands[3];
  Access moduli;
  Access out;

  /// Of the words that hold the operands and the residues.
  [[nodiscard]] int word_bytes() const {
    int bytes = std::max<int>(Element::holding(bound).bytes, limb_count > 0 ? 8 : 4);
    for (int i = 0; i < operands_of(op); ++i) bytes = std::max<int>(bytes, operands[i].element.bytes);
    return bytes;
  }
};

/// Each output is the sum, the product, or for mul_add the sum of products, of its terms.
struct FoldJob {
  /// Over the outputs. Its operands lead to each output's first term.
  MapJob outputs;
  Space terms;
  Access along[2];  ///< From the first term to the others.
  /// Part k of the terms gives results of its own, which start k * part_stride bytes into the output.
  std::size_t parts;
  std::ptrdiff_t part_stride;

  [[nodiscard]] bool terms_are_nearer() const {
    const auto distance = [](std::ptrdiff_t stride) { return stride < 0 ? -stride : stride; };
    std::ptrdiff_t between_terms = 0;
    std::ptrdiff_t between_outputs = 0;
    for (int i = 0; i < (outputs.op == Op::mul_add ? 2 : 1); ++i) {
      between_terms += distance(along[i].strides[0]);
      between_outputs += distance(outputs.operands[i].strides[0]);
    }
    return outputs.space.count == 1 || between_terms < between_outputs;
  }
};

struct ModuliSurvey {
  u128 bound;
  std::size_t first_invalid;
};

// Each back end has these. A map returns the first index that fails, or no_failure.
namespace cpu {
std::size_t map(const MapJob& job);
std::size_t parts_for(const FoldJob& job);
void fold(const FoldJob& job);
ModuliSurvey survey(const Space& space, const Access& moduli);
}  // namespace cpu

namespace cuda {
/// It waits only if the job may fail.
std::size_t map(const MapJob& job, bool may_fail, Device device, Stream stream);
std::size_t parts_for(const FoldJob& job);
void fold(const FoldJob& job, Device device, Stream stream);
ModuliSurvey survey(const Space& space, const Access& moduli, Device device, Stream stream);
}  // namespace cuda

}  // namespace moduli::detail
