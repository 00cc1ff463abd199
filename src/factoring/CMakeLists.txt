moduli_sources(HOST cpu.cpp search.cpp trial_factor.cpp PER_ISA kernels.cpp CUDA cuda.cu)
