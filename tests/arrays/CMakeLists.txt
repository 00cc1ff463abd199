moduli_test(arrays elementwise_test.cpp fold_test.cpp)
