moduli_sources(HOST exact.cpp integers.cpp layout.cpp modular.cpp primes.cpp wide_integers.cpp)
