// The operations on views that the other array calls are made of.
#pragma once

#include "arrays/job.hpp"
#include "arrays/site.hpp"

namespace moduli::detail {

/// The axes of a shape, counted from its end, in the order of the guide's memory if there is one.
class AxisOrder {
 public:
  AxisOrder(const Shape& sizes, const View* guide);
  operator std::span<const int>() const { return {axes_, count_}; }

 private:
  int axes_[Shape::max_axes];
  std::size_t count_;
};

/// Room for the views that a call has to change. It is not initialised, since a call on a few numbers would
/// spend most of its time on that.
class Replacements {
 public:
  const View* hold(const View& view) { return new (room_[used_++]) View(view); }

 private:
  alignas(View) std::byte room_[6][sizeof(View)];
  int used_ = 0;
};

/// Whether writing the output, element by element, may change the input before it is read. It may be null.
inline bool clobbers(const View* out, const View& input) {
  return out != nullptr && !same_places(input, *out) && overlap(input, *out);
}

/// Throws unless the view stretches to the sizes.
void require_broadcast(const View& view, const Shape& sizes);

/// The first place where a and b differ modulo m, or no_failure.
std::size_t first_disagreement(const View& a, const View& b, const Moduli& m, const Placement& where);

/// The sums (Op::add) or products (Op::mul) of a, or the sums of a b (Op::mul_add), over the axes that `out`
/// lacks or has with size 1.
void fold(Op op, const View& a, const View* b, const View& out, const Moduli& m, const Placement& where);

}  // namespace moduli::detail
