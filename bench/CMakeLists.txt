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
