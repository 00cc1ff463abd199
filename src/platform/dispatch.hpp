// Reaches the copy of a PER_ISA source that was compiled for a given instruction set.
#pragma once

#include "moduli/runtime.hpp"

// MODULI_DECLARE_PER_ISA(declarations), inside namespace moduli, declares them in each set's namespace.
// MODULI_DISPATCH(set, call) makes the call in that set's namespace.
#if defined(__x86_64__)
#define MODULI_DECLARE_PER_ISA(...) \
  namespace scalar {                \
  __VA_ARGS__                       \
  }                                 \
  namespace avx2 {                  \
  __VA_ARGS__                       \
  }                                 \
  namespace avx512f {               \
  __VA_ARGS__                       \
  }                                 \
  namespace avx512ifma {            \
  __VA_ARGS__                       \
  }
#define MODULI_DISPATCH(set, ...)                                         \
  ((set) == ::moduli::Isa::avx512ifma ? ::moduli::avx512ifma::__VA_ARGS__ \
   : (set) == ::moduli::Isa::avx512f  ? ::moduli::avx512f::__VA_ARGS__    \
   : (set) == ::moduli::Isa::avx2     ? ::moduli::avx2::__VA_ARGS__       \
                                      : ::moduli::scalar::__VA_ARGS__)
#else
#define MODULI_DECLARE_PER_ISA(...) \
  namespace scalar {                \
  __VA_ARGS__                       \
  }
#define MODULI_DISPATCH(set, ...) (static_cast<void>(set), ::moduli::scalar::__VA_ARGS__)
#endif
