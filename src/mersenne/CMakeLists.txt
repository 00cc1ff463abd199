moduli_sources(
  HOST cpu.cpp engine.cpp lengths.cpp limbs.cpp residue.cpp schoolbook.cpp shape.cpp squarer.cpp tables.cpp
  PER_ISA cpu_columns.cpp cpu_lines.cpp
  CUDA cuda.cu)
