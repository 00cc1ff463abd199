// The functions that can be checked. NVRTC reads this file too, so it includes no standard header.
#pragma once

#include "moduli/core/config.hpp"

// X(moduli's namespace, name, Form)
#define MODULI_C_FUNCTIONS(X)    \
  X(ieee, fmod, binary)          \
  X(ieee, remainder, binary)     \
  X(ieee, remquo, with_quotient) \
  X(ieee, fdim, binary)          \
  X(ieee, modf, with_whole)      \
  X(ieee, trunc, unary)          \
  X(ieee, round, unary)          \
  X(ieee, rint, unary)           \
  X(ieee, nearbyint, unary)      \
  X(ieee, ceil, unary)           \
  X(ieee, floor, unary)          \
  X(ieee, lrint, to_integer)     \
  X(ieee, lround, to_integer)    \
  X(ieee, llrint, to_integer)    \
  X(ieee, llround, to_integer)

#define MODULI_FUNCTIONS(X)           \
  MODULI_C_FUNCTIONS(X)               \
  X(ieee, floor_mod, binary)          \
  X(angles, phi, binary)              \
  X(angles, wrap, unary)              \
  X(angles, delta_phi, binary)        \
  X(angles, signed_angle, quaternary) \
  X(angles, delta_r, quaternary)

namespace moduli::verify {

enum class Form { unary, to_integer, with_whole, binary, with_quotient, quaternary };

#define MODULI_ENUMERATOR(space, name, form) name,
enum class Function { MODULI_FUNCTIONS(MODULI_ENUMERATOR) };
#undef MODULI_ENUMERATOR
inline constexpr int function_count = static_cast<int>(Function::delta_r) + 1;

/// In ULP. 0 means that only one result is right.
MODULI_FN constexpr double tolerance_of(Function function) {
  if (function == Function::wrap || function == Function::delta_phi) return 1;
  if (function == Function::phi || function == Function::delta_r) return 2;
  return function == Function::signed_angle ? 4 : 0;
}

/// One function in one type.
struct Overload {
  Function function;
  bool is_double;

  /// Its place in a set of overloads.
  [[nodiscard]] MODULI_FN constexpr unsigned long long bit() const {
    return 1ULL << (2 * static_cast<int>(function) + (is_double ? 1 : 0));
  }
};

template <bool condition, class IfTrue, class IfFalse>
struct Select {
  using Type = IfTrue;
};
template <class IfTrue, class IfFalse>
struct Select<false, IfTrue, IfFalse> {
  using Type = IfFalse;
};

/// An Overload that is known to the compiler.
template <Function f, Form s, class T>
struct Signature {
  static constexpr Function function = f;
  static constexpr Form form = s;
  static constexpr int arity = s == Form::quaternary ? 4 : s >= Form::binary ? 2 : 1;
  static constexpr bool has_second = s == Form::with_whole || s == Form::with_quotient;

  using Operand = T;
  using Result = typename Select<s == Form::to_integer, long, T>::Type;
  using Second = typename Select<s == Form::with_quotient, int, T>::Type;  ///< Given through a pointer.
};

/// Calls body(Signature<...>{}), which may be host code alone.
#if defined(__NVCC__) && !defined(__CUDACC_RTC__)
#pragma nv_exec_check_disable
#endif
template <class Body>
MODULI_FN constexpr auto with_signature(Overload overload, const Body& body) {
#define MODULI_CASE(space, name, form)                                                \
  case Function::name:                                                                \
    return overload.is_double ? body(Signature<Function::name, Form::form, double>{}) \
                              : body(Signature<Function::name, Form::form, float>{});
  switch (overload.function) {
    default:
      MODULI_FUNCTIONS(MODULI_CASE)
  }
#undef MODULI_CASE
}

}  // namespace moduli::verify
