moduli_sources(HOST automorphism.cpp bases.cpp CUDA cuda.cu)
