moduli_test(platform threads_test.cpp settings_test.cpp)

get_property(vector_targets GLOBAL PROPERTY MODULI_VECTOR_TARGETS)
foreach(target IN LISTS vector_targets)
  string(REGEX MATCH "[^_]+$" isa ${target})
  add_test(NAME WeakSymbols.${target} COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/weak_symbols.sh ${CMAKE_NM} ${isa} $<TARGET_OBJECTS:${target}>)
endforeach()
