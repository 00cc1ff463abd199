// The two floating types. Nothing in this folder includes a standard header, since NVRTC has none.
#pragma once

#include "moduli/core/config.hpp"

namespace moduli::detail {

template <class T>
struct Format {};

template <>
struct Format<float> {
  using Type = float;
  using Bits = unsigned;
  static constexpr int digits = 24;
  static constexpr int max_exponent = 127;
  static constexpr float infinity = __builtin_bit_cast(float, 0x7F80'0000U);
  static constexpr float nan = __builtin_bit_cast(float, 0x7FC0'0000U);
  /// Their sum is 2 pi to three times the precision.
  static constexpr float turn_high = 0x1.921fb6p+2F, turn_middle = -0x1.777a5cp-23F,
                         turn_low = -0x1.ee59dap-48F;
};

template <>
struct Format<double> {
  using Type = double;
  using Bits = unsigned long long;
  static constexpr int digits = 53;
  static constexpr int max_exponent = 1023;
  static constexpr double infinity = __builtin_bit_cast(double, 0x7FF0'0000'0000'0000ULL);
  static constexpr double nan = __builtin_bit_cast(double, 0x7FF8'0000'0000'0000ULL);
  static constexpr double turn_high = 0x1.921fb54442d18p+2, turn_middle = 0x1.1a62633145c07p-52,
                          turn_low = -0x1.f1976b7ed8fbcp-108;
};

/// 2^N, a normal number.
template <class T, int N>
inline constexpr T two_to_the = __builtin_bit_cast(
    T, static_cast<typename Format<T>::Bits>(N + Format<T>::max_exponent) << (Format<T>::digits - 1));

/// In the order of x86's encoding.
enum class Rounding { nearest, down, up, to_zero };

/// Without <type_traits>.
template <class T>
concept BuiltInInteger = !__is_class(T) && !__is_union(T) && !__is_enum(T) && requires(T x) {
  ~x;
  static_cast<double>(x);
};

template <BuiltInInteger I>
struct Format<I> {
  using Type = double;
};

}  // namespace moduli::detail

namespace moduli {

/// float or double.
template <class T>
concept FloatingType = requires {
  typename detail::Format<T>::Bits;
};

/// An operand of a floating function: a float, a double, or an integer, which counts as a double.
template <class T>
concept RealOperand = requires {
  typename detail::Format<T>::Type;
};

/// float if all the operands are, and else double.
template <RealOperand... T>
using RealOf = decltype((typename detail::Format<T>::Type() + ...));

}  // namespace moduli
