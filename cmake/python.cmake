# The probes of the plugin for Python. Without Python's headers, all the rest still builds.
pkg_check_modules(PYTHON QUIET python3>=3.10)
if(NOT PYTHON_FOUND)
  message(WARNING "No headers of Python were found, so it cannot be recorded: install python3-dev")
  return()
endif()

add_library(python_probes MODULE ${extension_sources} ${scratch_sources})
target_include_directories(python_probes SYSTEM PRIVATE ${PYTHON_INCLUDE_DIRS})
set_target_properties(python_probes PROPERTIES PREFIX "" OUTPUT_NAME probes.abi3
                      C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY "${support_folder}/python/_testkin")
# Python has no sanitizer's runtime to offer it. Its signal handlers must not wait for the linker,
# and its checkpoints return more than once, which a shadow stack would not allow.
target_compile_options(python_probes PRIVATE -fno-sanitize=all -fcf-protection=none)
target_link_options(python_probes PRIVATE -fno-sanitize=all LINKER:-z,now)
