moduli_sources(HOST cpu.cpp no_cuda.cpp plan.cpp transforms.cpp wide_integers.cpp)
