# The target GMP::gmp, for this build and for the projects that find the installed library.
if(TARGET GMP::gmp)
  return()
endif()
find_path(GMP_INCLUDE_DIR gmp.h)
find_library(GMP_LIBRARY gmp)
if(NOT GMP_INCLUDE_DIR OR NOT GMP_LIBRARY)
  message(FATAL_ERROR "moduli needs GMP and its headers: install libgmp-dev (Debian, Ubuntu), gmp-devel (Fedora) "
    "or gmp (conda), or add its folder to CMAKE_PREFIX_PATH")
endif()
add_library(GMP::gmp UNKNOWN IMPORTED GLOBAL)
set_target_properties(GMP::gmp PROPERTIES
  IMPORTED_LOCATION ${GMP_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${GMP_INCLUDE_DIR})
