moduli_test(factoring trial_factor_test.cpp)
