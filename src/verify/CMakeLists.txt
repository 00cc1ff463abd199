# The checker belongs to the command line, so it is no part of the library.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include/moduli/core/*.hpp)
list(APPEND headers include/moduli/core.hpp src/verify/adapter.hpp src/verify/batch.hpp src/verify/entry.hpp
  src/verify/functions.hpp)
list(TRANSFORM headers PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE header_paths)
add_custom_command(OUTPUT embedded_headers.inc DEPENDS embed.cmake ${header_paths} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DHEADERS=${headers}" -DOUTPUT=embedded_headers.inc
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)

add_library(moduli_verify STATIC
  cpu.cpp cpu_libraries.cpp cpu_source.cpp crash.cpp source.cpp subjects.cpp tables.cpp verify.cpp embedded_headers.inc)
target_include_directories(moduli_verify PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
find_library(GMPXX_LIBRARY gmpxx REQUIRED)
target_link_libraries(moduli_verify PUBLIC moduli moduli_internal PRIVATE ${GMPXX_LIBRARY} GMP::gmp ${CMAKE_DL_LIBS})
set_source_files_properties(cpu_libraries.cpp PROPERTIES COMPILE_OPTIONS -fno-builtin)

if(MODULI_CUDA)
  target_sources(moduli_verify PRIVATE cuda.cu cuda_source.cpp nvrtc_headers.cpp)
  # CUDA 13 moved cuda/std into cccl/.
  list(GET CUDAToolkit_INCLUDE_DIRS 0 toolkit)
  set_source_files_properties(cuda_source.cpp PROPERTIES COMPILE_DEFINITIONS
    "MODULI_TOOLKIT_OPTIONS=\"--include-path=${toolkit}\",\"--include-path=${toolkit}/cccl\"")
else()
  target_sources(moduli_verify PRIVATE no_cuda.cpp)
endif()
