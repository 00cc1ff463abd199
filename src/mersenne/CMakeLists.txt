moduli_sources(
  HOST cpu.cpp lengths.cpp limbs.cpp lucas_lehmer.cpp schoolbook.cpp shape.cpp squarer.cpp tables.cpp
  PER_ISA cpu_passes.cpp
  CUDA cuda.cu)
