moduli_sources(
  HOST cpu.cpp pm1.cpp pm1_bounds.cpp search.cpp second_stage.cpp split.cpp trial_factor.cpp
  PER_ISA kernels.cpp CUDA cuda.cu)
