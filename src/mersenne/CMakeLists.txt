moduli_sources(
  HOST cpu.cpp engine.cpp guarded.cpp lengths.cpp limbs.cpp residue.cpp schoolbook.cpp shape.cpp squarer.cpp tables.cpp
  PER_ISA cpu_doubles.cpp cpu_exact.cpp
  CUDA cuda.cpp cuda_doubles.cu cuda_exact.cu cuda_resident.cu cuda_shuttles.cpp)
