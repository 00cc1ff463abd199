// Which of the core's formulas each function is, for vectors and GPU threads alike.
#pragma once

#include "arrays/formulas.hpp"
#include "ieee/job.hpp"
#include "moduli/core/angles.hpp"
#include "moduli/core/ieee.hpp"

namespace moduli::detail {

MODULI_INLINE constexpr bool is_direction(RealFunction f) {
  return f == RealFunction::phi || f == RealFunction::signed_angle;
}

template <RealFunction f, class V>
MODULI_INLINE Direction<V> direction_of(const V* x) {
  return f == RealFunction::phi ? Direction<V>::of(x[0], x[1]) : relative_direction(x[0], x[1], x[2], x[3]);
}

/// Integer results are still floating numbers.
template <RealFunction f, class V>
MODULI_INLINE void evaluate(const V* x, V* result) {
  using enum RealFunction;
  if constexpr (f == widen) result[0] = x[0];
  if constexpr (f == trunc) result[0] = truncated(x[0]);
  if constexpr (f == floor) result[0] = rounded_down(x[0]);
  if constexpr (f == ceil) result[0] = x[0].template rounded<Rounding::up>();
  if constexpr (f == round || f == lround) result[0] = rounded_away(x[0]);
  if constexpr (f == rint || f == lrint) result[0] = x[0].template rounded<Rounding::nearest>();
  if constexpr (f == modf) result[0] = fraction_of(x[0]), result[1] = truncated(x[0]);
  if constexpr (f == wrap) result[0] = wrapped(x[0]);
  if constexpr (f == fdim) result[0] = positive_difference(x[0], x[1]);
  if constexpr (f == delta_phi) result[0] = wrapped_difference(x[0], x[1]);
  if constexpr (f == fmod) result[0] = truncated_remainder(x[0], x[1]);
  if constexpr (f == floor_mod) result[0] = floored_remainder(x[0], x[1]);
  if constexpr (f == remainder || f == remquo) {
    const RealDivision<V> division = divide_nearest(x[0], x[1]);
    result[0] = division.remainder, result[1] = division.quotient;
  }
  if constexpr (is_direction(f)) result[0] = direction_of<f>(x).angle();
  if constexpr (f == delta_r) result[0] = angular_distance(x[0], x[1], x[2], x[3]);
}

/// result_element, as a type.
template <RealFunction f, int index, class T>
using ResultType =
    std::conditional_t<f <= RealFunction::lround,
                       std::conditional_t<f == RealFunction::widen, double, std::int64_t>,
                       std::conditional_t<f == RealFunction::remquo && index == 1, std::int32_t, T>>;

template <class To, class T>
MODULI_INLINE To converted(Single<T> x) {
  if constexpr (std::is_same_v<To, std::int64_t>) {
    return x.saturated();
  } else {
    return static_cast<To>(x.value);
  }
}

/// Returns Back::of<f, T>(), for the job's function and type.
template <class Back>
auto specialised(RealFunction function, int real_bytes) {
  return with_constant<RealFunction::widen, RealFunction::delta_r>(
      function, [&]<RealFunction f>(std::integral_constant<RealFunction, f> /*constant*/) {
        return real_bytes == 4 ? Back::template of<f, float>() : Back::template of<f, double>();
      });
}

}  // namespace moduli::detail
