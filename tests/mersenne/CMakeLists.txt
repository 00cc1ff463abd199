moduli_test(mersenne doubles_test.cpp lucas_lehmer_test.cpp squarer_test.cpp)
