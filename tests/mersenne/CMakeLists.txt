moduli_test(mersenne doubles_test.cpp engine_test.cpp squarer_test.cpp)
