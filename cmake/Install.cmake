# cmake --install: the library, its headers, the command line, and what find_package(moduli) reads.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/moduli)

set_target_properties(moduli_core PROPERTIES EXPORT_NAME core)
install(TARGETS moduli moduli_core EXPORT moduli)
install(TARGETS moduli_cli)
install(DIRECTORY include/moduli DESTINATION include)
install(EXPORT moduli NAMESPACE moduli:: FILE moduliTargets.cmake DESTINATION ${package_folder})

configure_file(cmake/moduliConfig.cmake.in moduliConfig.cmake @ONLY)
write_basic_package_version_file(moduliConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/GMP.cmake ${PROJECT_BINARY_DIR}/moduliConfig.cmake ${PROJECT_BINARY_DIR}/moduliConfigVersion.cmake
  DESTINATION ${package_folder})
