moduli_sources(
  HOST cpu.cpp engine.cpp guarded.cpp lengths.cpp limbs.cpp residue.cpp schoolbook.cpp shape.cpp squarer.cpp tables.cpp
  PER_ISA cpu_doubles.cpp cpu_exact.cpp
  CUDA cuda.cu)
