moduli_test(ntt arrays_test.cpp lengths_test.cpp plan_test.cpp transform_test.cpp)
if(MODULI_CUDA)
  target_sources(ntt_test PRIVATE gpu_test.cpp)
endif()
target_compile_definitions(ntt_test PRIVATE
  MODULI_KNOWN_ANSWERS="${CMAKE_CURRENT_SOURCE_DIR}/known_answers.txt")
