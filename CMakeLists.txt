cmake_minimum_required(VERSION 3.22)
project(moduli VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Exact modular arithmetic with the same bits on every CPU and GPU")

include(cmake/Compilers.cmake)
include(cmake/Modules.cmake)

add_library(moduli_core INTERFACE)
add_library(moduli::core ALIAS moduli_core)
target_include_directories(moduli_core INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(moduli_core INTERFACE cxx_std_20)

add_library(moduli STATIC)
add_library(moduli::moduli ALIAS moduli)
target_link_libraries(moduli PUBLIC moduli_core PRIVATE $<BUILD_INTERFACE:moduli_internal>)

# Each module may use those before it.
foreach(module platform numbers ntt convolve mersenne)
  add_subdirectory(src/${module})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and the benchmarks against other libraries" ON)
  add_subdirectory(cli)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
  endif()
endif()
