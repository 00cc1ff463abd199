moduli_sources(HOST any.cpp cpu.cpp fill.cpp saved.cpp states.cpp PER_ISA kernels.cpp CUDA cuda.cu)
