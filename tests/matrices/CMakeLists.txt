moduli_test(matrices matrices_test.cpp)
