moduli_sources(HOST apply.cpp cpu.cpp names.cpp PER_ISA kernels.cpp CUDA cuda.cu)
