# Languages, and the flags that all of the project's own code shares (target moduli_internal).

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(CheckLanguage)
if(NOT DEFINED MODULI_CUDA)
  check_language(CUDA)
endif()
if(CMAKE_CUDA_COMPILER)
  set(cuda_found ON)
endif()
option(MODULI_CUDA "Build the CUDA back end" ${cuda_found})
option(MODULI_WERROR "Treat warnings as errors" OFF)

add_library(moduli_internal INTERFACE)
target_link_libraries(moduli_internal INTERFACE moduli::core)
target_include_directories(moduli_internal INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(moduli_internal INTERFACE MODULI_CUDA=$<BOOL:${MODULI_CUDA}>)
# Contraction would make floating-point bits depend on the compiler.
target_compile_options(moduli_internal INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-ffp-contract=off;$<$<BOOL:${MODULI_WERROR}>:-Werror>>")
# A parent project with no build type would leave the library unoptimised.
target_compile_options(moduli_internal INTERFACE $<$<CONFIG:>:-O3>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  # It sees an overlap in "text" + std::string that is not there.
  target_compile_options(moduli_internal INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
endif()

if(MODULI_CUDA)
  # Machine code for the H100, and PTX that the driver compiles for any other card since Turing.
  set(MODULI_CUDA_ARCHITECTURES "75-virtual;90-real" CACHE STRING "CUDA architectures")
  enable_language(CUDA)
  set(CMAKE_CUDA_ARCHITECTURES ${MODULI_CUDA_ARCHITECTURES})
  find_package(CUDAToolkit 12 REQUIRED)
  # CMake before 3.25.2 cannot spell C++20 for nvcc.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  list(APPEND CMAKE_CUDA_COMPILE_FEATURES cuda_std_20)
  set(CMAKE_CUDA_STANDARD 20)
  target_compile_options(moduli_internal INTERFACE
    "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;$<$<BOOL:${MODULI_WERROR}>:--Werror=all-warnings>>")
  target_link_libraries(moduli_internal INTERFACE CUDA::cudart_static)
  set(CMAKE_CUDA_RUNTIME_LIBRARY None)
endif()
