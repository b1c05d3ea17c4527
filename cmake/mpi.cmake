# The module that testkin loads under mpirun. Without Open MPI, all the rest still builds.
pkg_check_modules(MPI IMPORTED_TARGET ompi-c)
if(NOT MPI_FOUND)
  message(STATUS "Open MPI was not found, so mpirun cannot share the work: install libopenmpi-dev")
  return()
endif()

add_library(mpi_module MODULE src/measure/search/mpi_main.c)
target_link_libraries(mpi_module PRIVATE PkgConfig::MPI)
set_target_properties(mpi_module PROPERTIES PREFIX "" OUTPUT_NAME mpi
                      LIBRARY_OUTPUT_DIRECTORY "${support_folder}")
