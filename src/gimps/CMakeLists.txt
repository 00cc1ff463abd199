# GIMPS's files belong to the command line, so the library's users need neither OpenSSL nor JSON.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
add_library(moduli_gimps STATIC
  digest.cpp proof_file.cpp prover.cpp residue_store.cpp verifier.cpp)
target_link_libraries(moduli_gimps PUBLIC moduli moduli_internal PRIVATE OpenSSL::Crypto GMP::gmp)
