moduli_test(ntt plan_test.cpp transform_test.cpp)
target_compile_definitions(ntt_test PRIVATE
  MODULI_KNOWN_ANSWERS="${CMAKE_CURRENT_SOURCE_DIR}/known_answers.txt")
