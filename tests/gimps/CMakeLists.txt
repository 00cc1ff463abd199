find_package(nlohmann_json 3 REQUIRED)

moduli_test(gimps proof_test.cpp work_test.cpp worktodo_test.cpp)
target_link_libraries(gimps_test PRIVATE moduli_gimps nlohmann_json::nlohmann_json)

moduli_test(work_crash work_crash_test.cpp)
target_link_libraries(work_crash_test PRIVATE moduli_gimps nlohmann_json::nlohmann_json)
target_link_options(work_crash_test PRIVATE LINKER:--wrap=pwrite,--wrap=fsync,--wrap=unlink)
