moduli_sources(HOST no_cuda.cpp plan.cpp spec.cpp)
