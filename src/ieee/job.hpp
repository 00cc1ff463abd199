// A floating array call, checked and laid out, as the back ends take it.
#pragma once

#include <array>

#include "arrays/job.hpp"

namespace moduli::detail {

/// Grouped by their numbers of operands.
enum class RealFunction {
  widen,  ///< From float to double.
  lrint,
  lround,
  trunc,
  floor,
  ceil,
  round,
  rint,
  modf,
  wrap,
  fdim,
  delta_phi,
  fmod,
  floor_mod,
  remainder,
  remquo,
  phi,
  signed_angle,
  delta_r
};

inline constexpr int max_real_operands = 4;

MODULI_INLINE constexpr int operands_of(RealFunction f) {
  return f < RealFunction::fdim ? 1 : f < RealFunction::signed_angle ? 2 : max_real_operands;
}

MODULI_INLINE constexpr int results_of(RealFunction f) {
  return f == RealFunction::modf || f == RealFunction::remquo ? 2 : 1;
}

/// The type of a result. A floating one is unsigned, as in Reals.
constexpr Element result_element(RealFunction f, int index, std::uint8_t real_bytes) {
  if (f <= RealFunction::lround) return {8, f != RealFunction::widen};
  return f == RealFunction::remquo && index == 1 ? Element::of<std::int32_t>() : Element{real_bytes, false};
}

struct RealJob {
  RealFunction function;
  int real_bytes;
  Space space;
  Access operands[max_real_operands];
  Access results[2];
};

/// The views are those of Reals, and integer outputs. The unused ones are null.
using RealOperands = std::array<const View*, max_real_operands>;
using RealResults = std::array<const View*, 2>;
void apply(RealFunction f, RealOperands operands, RealResults results, const Placement& where);

/// The size of the widest element among the arrays, or 0 if all are numbers.
std::uint8_t widest_array(const RealOperands& operands);

namespace cpu {
void run(const RealJob& job);
}
namespace cuda {
void run(const RealJob& job, Device device, Stream stream);
}

}  // namespace moduli::detail
