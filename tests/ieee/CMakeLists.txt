moduli_test(ieee arrays_test.cpp values_test.cpp)
target_link_libraries(ieee_test PRIVATE ${MPFR_LIBRARY})
