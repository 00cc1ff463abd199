moduli_sources(
  HOST cpu.cpp plan.cpp transforms.cpp views.cpp wide_integers.cpp
  CUDA cuda.cu
  NO_CUDA no_cuda.cpp)
