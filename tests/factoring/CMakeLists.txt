moduli_test(factoring pm1_test.cpp trial_factor_test.cpp)
