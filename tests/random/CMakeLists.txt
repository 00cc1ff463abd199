moduli_test(random fill_test.cpp streams_test.cpp kernel.cu)
target_compile_definitions(random_test PRIVATE MODULI_KNOWN_ANSWERS="${CMAKE_CURRENT_SOURCE_DIR}/known_answers.txt")
