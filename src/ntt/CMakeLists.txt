moduli_sources(HOST no_cuda.cpp plan.cpp spec.cpp)
moduli_sources(
  HOST cpu/backend.cpp
  PER_ISA cpu/kernels32.cpp cpu/kernels64.cpp cpu/kernels128.cpp cpu/moves.cpp)
