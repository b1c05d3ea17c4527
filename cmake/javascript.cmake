# What the server of mutants for JavaScript loads into Node.js, which has no sanitizer's runtime.
add_library(javascript_addon MODULE ${addon_sources} ${scratch_sources})
set_target_properties(javascript_addon PROPERTIES PREFIX "" OUTPUT_NAME scratch SUFFIX .node
                      C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY "${support_folder}/javascript/verify")
target_compile_options(javascript_addon PRIVATE -fno-sanitize=all)
target_link_options(javascript_addon PRIVATE -fno-sanitize=all)
