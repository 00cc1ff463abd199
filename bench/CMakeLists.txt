# moduli_bench(name library...): the program bench_<name>, from <name>.cpp, which times us beside a peer.
function(moduli_bench name)
  add_executable(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE moduli_timing ${ARGN})
endfunction()

find_library(FLINT_LIBRARY flint REQUIRED)
moduli_bench(products ${FLINT_LIBRARY} GMP::gmp)
moduli_bench(arrays ${FLINT_LIBRARY} GMP::gmp)
find_library(NTL_LIBRARY ntl REQUIRED)
moduli_bench(convolve ${FLINT_LIBRARY} ${NTL_LIBRARY} GMP::gmp)
moduli_bench(mersenne GMP::gmp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_library(SLEEF_LIBRARY sleef REQUIRED)
  moduli_bench(reals ${SLEEF_LIBRARY} mvec)
  # The peers' vectors are chosen as it compiles.
  target_compile_options(bench_reals PRIVATE -march=native -mavx2 -Wno-ignored-attributes)
endif()
