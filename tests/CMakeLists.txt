find_package(GTest REQUIRED)
find_library(GMPXX_LIBRARY gmpxx REQUIRED)
find_library(MPFR_LIBRARY mpfr REQUIRED)

# moduli_test(name file...): one GoogleTest program. Its .cu files are left out of a build without CUDA.
function(moduli_test name)
  set(sources ${ARGN})
  if(NOT MODULI_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  add_executable(${name}_test ${sources})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE
    moduli moduli_internal GTest::gmock GTest::gtest_main ${GMPXX_LIBRARY} GMP::gmp)
  # Test bodies are not hot, and compile much faster this way.
  target_compile_options(${name}_test PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60)
endfunction()
include(GoogleTest)

foreach(module platform core numbers arrays ieee matrices ntt convolve rns random mersenne factoring primality gimps verify cli install)
  add_subdirectory(${module})
endforeach()

# On emulated CPUs without AVX-512 and without AVX2, where a stray instruction would crash.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(cpus Nehalem Haswell)
  set(sets scalar avx2)
  foreach(cpu isa IN ZIP_LISTS cpus sets)
    add_test(NAME OlderCpu.${cpu}.cli
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli/older_cpu.sh $<TARGET_FILE:moduli_cli> ${cpu} ${isa})
    foreach(module ntt convolve)
      set(name OlderCpu.${cpu}.${module})
      add_test(NAME ${name} COMMAND qemu-x86_64 -cpu ${cpu} $<TARGET_FILE:${module}_test> --gtest_filter=*Gives*)
      set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "PASSED  \\] 0 tests")
    endforeach()
  endforeach()
endif()
if(MODULI_PYTHON)
  add_subdirectory(python)
endif()
