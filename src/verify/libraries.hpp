// The scalar functions that are built in: moduli's core, and the platform's own.
#pragma once

#include <cmath>

#include "moduli/core/angles.hpp"
#include "moduli/core/ieee.hpp"
#include "verify/adapter.hpp"

namespace moduli::verify {

namespace core {
#define MODULI_FROM_CORE(space, name, form) using moduli::space::name;
MODULI_FUNCTIONS(MODULI_FROM_CORE)
#undef MODULI_FROM_CORE
MODULI_DEFINE_ADAPTER
}  // namespace core

// By their C names: the compiler replaces C++'s overloads with code of its own.
namespace vendor {
#define MODULI_FROM_C(space, name, form)        \
  template <class... Rest>                      \
  MODULI_FN auto name(float x, Rest... rest) {  \
    return ::name##f(x, rest...);               \
  }                                             \
  template <class... Rest>                      \
  MODULI_FN auto name(double x, Rest... rest) { \
    return ::name(x, rest...);                  \
  }
MODULI_C_FUNCTIONS(MODULI_FROM_C)
#undef MODULI_FROM_C
MODULI_FN float phi(float x, float y) { return ::atan2f(y, x); }
MODULI_FN double phi(double x, double y) { return ::atan2(y, x); }
MODULI_DEFINE_ADAPTER
}  // namespace vendor

}  // namespace moduli::verify
