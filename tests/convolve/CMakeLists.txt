moduli_test(convolve convolve_test.cpp)
