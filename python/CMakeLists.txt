find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "The Python package needs Python 3.10 or later and its headers: install python3-dev "
    "(Debian, Ubuntu) or python3-devel (Fedora)")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -c
  "import nanobind, numpy; print(nanobind.cmake_dir(), numpy.get_include(), sep=';', end='')"
  OUTPUT_VARIABLE folders COMMAND_ERROR_IS_FATAL ANY)
list(POP_FRONT folders nanobind_ROOT numpy_headers)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NB_SUPPRESS_WARNINGS NOMINSIZE
  native/arrays.cpp native/convert.cpp native/mersenne.cpp native/module.cpp native/numbers.cpp
  native/random.cpp native/reals.cpp native/transforms.cpp)
target_include_directories(_native SYSTEM PRIVATE ${numpy_headers})
target_link_libraries(_native PRIVATE moduli moduli_internal)
# Its copy of the CUDA runtime must not stand in for another library's.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
  install(TARGETS _native DESTINATION moduli)
else()
  # With the sources beside it, this folder of the build can go on PYTHONPATH.
  set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY moduli)
  file(GLOB sources CONFIGURE_DEPENDS moduli/*.py moduli/*.pyi moduli/py.typed)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/moduli)
  foreach(source IN LISTS sources)
    cmake_path(GET source FILENAME name)
    file(CREATE_LINK ${source} ${CMAKE_CURRENT_BINARY_DIR}/moduli/${name} SYMBOLIC)
  endforeach()
endif()
