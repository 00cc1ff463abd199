moduli_test(cli mersenne_test.cpp shell.cpp commands_test.cpp files_test.cpp)
add_dependencies(cli_test moduli_cli)
target_compile_definitions(cli_test PRIVATE MODULI_CLI_DIR="$<TARGET_FILE_DIR:moduli_cli>")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(older_cpu ${CMAKE_CURRENT_SOURCE_DIR}/older_cpu.sh $<TARGET_FILE:moduli_cli>)
  add_test(NAME OlderCpu.Nehalem COMMAND ${older_cpu} Nehalem scalar)
  add_test(NAME OlderCpu.Haswell COMMAND ${older_cpu} Haswell avx2)
endif()
