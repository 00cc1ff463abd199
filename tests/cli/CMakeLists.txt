moduli_test(cli mersenne_test.cpp shell.cpp commands_test.cpp files_test.cpp)
add_dependencies(cli_test moduli_cli)
target_compile_definitions(cli_test PRIVATE MODULI_CLI_DIR="$<TARGET_FILE_DIR:moduli_cli>")
