moduli_test(cli random_test.cpp mersenne_test.cpp shell.cpp commands_test.cpp files_test.cpp rows_test.cpp manual_test.cpp
  results_test.cpp verify_test.cpp work_test.cpp)
add_dependencies(cli_test moduli_cli)
target_compile_definitions(cli_test PRIVATE MODULI_CLI_DIR="$<TARGET_FILE_DIR:moduli_cli>")
set_source_files_properties(manual_test.cpp PROPERTIES
  COMPILE_DEFINITIONS MODULI_DOCS="${PROJECT_SOURCE_DIR}/docs")
