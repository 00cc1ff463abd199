moduli_test(arrays number_theory_test.cpp)
