cmake_minimum_required(VERSION 3.22)
project(moduli VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Exact modular arithmetic with the same bits on every CPU and GPU")

include(cmake/Compilers.cmake)
include(cmake/Modules.cmake)
include(cmake/GMP.cmake)

add_library(moduli_core INTERFACE)
add_library(moduli::core ALIAS moduli_core)
target_include_directories(moduli_core INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:include>)
target_compile_features(moduli_core INTERFACE cxx_std_20)

add_library(moduli STATIC)
add_library(moduli::moduli ALIAS moduli)
target_link_libraries(moduli PUBLIC moduli_core PRIVATE $<BUILD_INTERFACE:moduli_internal>)

if(MODULI_CUDA)
  target_link_libraries(moduli PRIVATE CUDA::cudart_static)
endif()

# Each module may use those before it.
foreach(module platform numbers arrays ieee matrices ntt convolve rns random mersenne jobs factoring primality)
  add_subdirectory(src/${module})
endforeach()

option(MODULI_PYTHON "Build the Python package" OFF)
if(MODULI_PYTHON)
  add_subdirectory(python)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  option(BUILD_TESTING "Build the tests, the examples and the benchmarks against other libraries" ON)
  add_subdirectory(src/gimps)
  add_subdirectory(src/verify)
  add_subdirectory(cli)
  include(cmake/Install.cmake)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(examples)
    add_subdirectory(bench)
  endif()
endif()
