moduli_test(core arithmetic_test.cpp interface_test.cpp prime_test.cpp kernel.cu)
