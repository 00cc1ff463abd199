moduli_sources(HOST cpu.cpp elimination.cpp panel.cpp product.cpp PER_ISA cpu_plane.cpp CUDA cuda.cu)
