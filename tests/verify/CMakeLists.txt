moduli_test(verify reference_test.cpp checker_test.cpp)
target_link_libraries(verify_test PRIVATE moduli_verify ${MPFR_LIBRARY})
