moduli_test(gimps proof_test.cpp)
target_link_libraries(gimps_test PRIVATE moduli_gimps)
