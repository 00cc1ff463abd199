# GIMPS's files belong to the command line, so the library's users need neither OpenSSL nor JSON.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(nlohmann_json 3 REQUIRED)
add_library(moduli_gimps STATIC
  digest.cpp proof_file.cpp prover.cpp residue_store.cpp verifier.cpp
  assignment.cpp folder_lock.cpp job.cpp result_line.cpp work.cpp work_folder.cpp work_queue.cpp worktodo.cpp)
target_link_libraries(moduli_gimps PUBLIC moduli moduli_internal PRIVATE OpenSSL::Crypto GMP::gmp
  nlohmann_json::nlohmann_json)
# JSON is not hot, and its library compiles much faster this way.
set_source_files_properties(result_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
