// What the CPU's back end calls in the code that is compiled for each instruction set.
#pragma once

#include "arrays/cpu/kernels.hpp"
#include "ieee/job.hpp"

namespace moduli::detail::cpu {

struct RealBlock {
  std::size_t count;  ///< A multiple of the granule.
  Words operands[max_real_operands];
  void* results[2];
};

struct RealKernel {
  void (*run)(const RealBlock&);
  std::size_t granule;
};

}  // namespace moduli::detail::cpu

namespace moduli {
MODULI_DECLARE_PER_ISA(detail::cpu::RealKernel real_kernel(detail::RealFunction function, int real_bytes);)
}
