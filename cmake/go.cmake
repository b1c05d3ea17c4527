# The plugin for Go stays source code, since each project's own toolchain builds it.
file(GLOB plugin_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/plugins" plugins/go/*/*.go)
list(FILTER plugin_files EXCLUDE REGEX "_test\\.go$")
foreach(file IN LISTS plugin_files)
  configure_file("plugins/${file}" "${support_folder}/${file}" COPYONLY)
endforeach()
