moduli_sources(HOST decimal.cpp ecm.cpp factor.cpp long_primes.cpp roots.cpp)
target_link_libraries(moduli PRIVATE GMP::gmp)
