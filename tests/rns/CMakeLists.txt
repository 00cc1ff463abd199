moduli_test(rns rns_test.cpp)
