moduli_test(numbers number_theory_test.cpp)
