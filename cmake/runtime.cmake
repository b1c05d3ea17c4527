# The runtime is built as assembly text, which the stand-in assembler appends to every file that it
# instruments. It takes none of the project's flags: it runs inside other people's programs.
file(GLOB_RECURSE runtime_headers CONFIGURE_DEPENDS src/backends/native/runtime/*.h
     src/backends/native/wire/*.h)

set(runtime_flags -std=gnu17 -D_GNU_SOURCE -O2 -g0 -fPIC -ffreestanding -mgeneral-regs-only
    -fdata-sections -fno-jump-tables -fno-stack-protector -fcf-protection=none
    -fno-asynchronous-unwind-tables -fno-unwind-tables -fno-verbose-asm)
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  list(APPEND runtime_flags -fno-integrated-as)
endif()
foreach(source IN LISTS runtime_sources)
  list(APPEND runtime_flags -include "${PROJECT_SOURCE_DIR}/${source}")
endforeach()

add_custom_command(
  OUTPUT "${support_folder}/runtime.s"
  COMMAND "${CMAKE_C_COMPILER}" ${runtime_flags} ${warning_flags} -I "${PROJECT_SOURCE_DIR}/src"
          -S -x c /dev/null -o runtime-plain.s
  COMMAND "${CMAKE_COMMAND}" -DINPUT=runtime-plain.s "-DOUTPUT=${support_folder}/runtime.s"
          -P "${PROJECT_SOURCE_DIR}/cmake/pack_runtime.cmake"
  DEPENDS ${runtime_sources} ${runtime_headers} cmake/pack_runtime.cmake
  VERBATIM)
add_custom_target(runtime ALL DEPENDS "${support_folder}/runtime.s")

# Never built: it tells clang-tidy and editors how these files are compiled.
add_library(runtime_objects OBJECT EXCLUDE_FROM_ALL ${runtime_sources})
