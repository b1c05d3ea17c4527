# The program that `explore` sends its queries to. Without Z3, all the rest still builds.
find_path(Z3_INCLUDE z3.h PATH_SUFFIXES z3)
find_library(Z3_LIBRARY z3)
if(NOT Z3_INCLUDE OR NOT Z3_LIBRARY)
  message(WARNING "Z3 was not found, so tests cannot be explored: install libz3-dev")
  return()
endif()

add_executable(solver src/explore/solver_main.c)
target_include_directories(solver SYSTEM PRIVATE "${Z3_INCLUDE}")
target_link_libraries(solver PRIVATE classfile "${Z3_LIBRARY}")
set_target_properties(solver PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${support_folder}")
