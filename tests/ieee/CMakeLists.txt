moduli_test(ieee arrays_test.cpp misuse_test.cpp values_test.cpp)
target_link_libraries(ieee_test PRIVATE ${MPFR_LIBRARY} $<$<BOOL:${MODULI_CUDA}>:CUDA::nvrtc>)
target_compile_definitions(ieee_test PRIVATE
  MODULI_CXX="${CMAKE_CXX_COMPILER}" MODULI_INCLUDE="${PROJECT_SOURCE_DIR}/include")
