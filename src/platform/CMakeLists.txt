moduli_sources(
  HOST device.cpp files.cpp isa.cpp memory.cpp threads.cpp version.cpp
  CUDA cuda.cpp streams.cpp
  NO_CUDA no_cuda.cpp)

find_package(Threads REQUIRED)
target_link_libraries(moduli PRIVATE Threads::Threads)
target_compile_definitions(moduli PRIVATE MODULI_VERSION="${PROJECT_VERSION}")
