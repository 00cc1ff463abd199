find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_library(GMPXX_LIBRARY gmpxx REQUIRED)

# What the command line shares with the programs in bench/.
add_library(moduli_timing STATIC benchmark.cpp mersenne_side.cpp output.cpp product_sides.cpp progress.cpp)
target_include_directories(moduli_timing PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(moduli_timing PUBLIC moduli moduli_internal PRIVATE nlohmann_json::nlohmann_json)

add_executable(moduli_cli
  main.cpp arguments.cpp long_job.cpp number.cpp tokens.cpp read_numbers.cpp print_numbers.cpp
  residue_file.cpp transform_arguments.cpp
  arithmetic.cpp
  bench.cpp bench_arrays.cpp bench_mersenne.cpp bench_products.cpp bench_random.cpp bench_reals.cpp
  bench_transforms.cpp
  convolve.cpp
  factor.cpp
  info.cpp
  isprime.cpp
  mersenne.cpp perfect.cpp
  scan.cpp exponents.cpp test_request.cpp test_record.cpp results_file.cpp record_csv.cpp record_json.cpp
  multiply.cpp
  ntt.cpp
  pm1.cpp
  primes.cpp
  proof.cpp
  random.cpp
  rns.cpp
  trial_factor.cpp
  verify.cpp verify_report.cpp
  work.cpp
)
set_target_properties(moduli_cli PROPERTIES OUTPUT_NAME moduli)
target_link_libraries(moduli_cli PRIVATE moduli_timing moduli_gimps moduli_verify CLI11::CLI11
  nlohmann_json::nlohmann_json ${GMPXX_LIBRARY} GMP::gmp)
# Arguments and JSON are not hot, and their libraries compile much faster this way.
set_source_files_properties(main.cpp output.cpp PROPERTIES COMPILE_OPTIONS -O0)
