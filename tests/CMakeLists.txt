find_package(GTest REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(GMPXX_LIBRARY gmpxx REQUIRED)

# moduli_test(name file...): one GoogleTest program. Its .cu files are left out of a build without CUDA.
function(moduli_test name)
  set(sources ${ARGN})
  if(NOT MODULI_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  add_executable(${name}_test ${sources})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE
    moduli moduli_internal GTest::gmock GTest::gtest_main ${GMPXX_LIBRARY} ${GMP_LIBRARY})
  # Test bodies are not hot, and compile much faster this way.
  target_compile_options(${name}_test PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60)
endfunction()
include(GoogleTest)

foreach(module platform core arrays ntt convolve mersenne cli)
  add_subdirectory(${module})
endforeach()
