moduli_test(rns rns_test.cpp seal_test.cpp)
