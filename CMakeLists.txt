cmake_minimum_required(VERSION 3.22)
project(testkin VERSION 0.1.0 LANGUAGES C)

option(TESTKIN_TESTS "Build the tests; needs cmocka and pytest" OFF)
option(TESTKIN_WERROR "Treat compiler warnings as errors" OFF)
option(TESTKIN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TESTKIN_FUZZ "Build with those, and for libFuzzer; needs clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(warning_flags -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
    -Wno-missing-field-initializers)
if(TESTKIN_WERROR)
  # A system update may deprecate a call whose successor the oldest supported library lacks.
  list(APPEND warning_flags -Werror -Wno-error=deprecated-declarations)
endif()
add_compile_options(${warning_flags})
add_compile_definitions(_GNU_SOURCE)
include_directories(src)
if(TESTKIN_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link -Wno-pass-failed)
endif()
if(TESTKIN_SANITIZE OR TESTKIN_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.72)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3>=3.35)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(ELFUTILS REQUIRED IMPORTED_TARGET libdw libelf)
pkg_check_modules(CAPSTONE REQUIRED IMPORTED_TARGET capstone>=4)
pkg_check_modules(YAJL REQUIRED IMPORTED_TARGET yajl>=2)

# A library of all C files in and below some folders of src/, but for those that an earlier one has
# taken. tests/system/test_layers.py says which folder may include which.
file(GLOB_RECURSE free_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER free_sources EXCLUDE REGEX "main\\.c$")
function(take_sources variable folders)
  set(own ${free_sources})
  list(TRANSFORM own REPLACE "^.*/src/" "src/")
  list(FILTER own INCLUDE REGEX "^src/(${folders})/")
  set(${variable} ${own} PARENT_SCOPE)
  list(TRANSFORM own PREPEND "${PROJECT_SOURCE_DIR}/")
  list(REMOVE_ITEM free_sources ${own})
  set(free_sources ${free_sources} PARENT_SCOPE)
endfunction()
macro(add_part name folders)
  take_sources(sources "${folders}")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endmacro()

# These run inside other programs, and are built in their own ways.
take_sources(runtime_sources backends/native/runtime)
take_sources(agent_sources backends/jvm/agent)
take_sources(sandbox_sources exec/sandbox)

add_part(util util PkgConfig::GLIB m stdc++) # the last for its demangler
add_part(classfile backends/jvm/classfile)
add_part(instrument backends/native/instrument util)
include(cmake/kernels.cmake)
take_sources(cli_sources cli)
add_part(core ".+" instrument classfile kernels OpenMP::OpenMP_C PkgConfig::ARCHIVE
         PkgConfig::CAPSTONE PkgConfig::ELFUTILS PkgConfig::EXPAT PkgConfig::JANSSON
         PkgConfig::SQLITE PkgConfig::YAJL PkgConfig::ZLIB PkgConfig::ZSTD)
include(cmake/page.cmake)

add_executable(testkin src/cli/main.c ${cli_sources})
target_compile_definitions(testkin PRIVATE TK_VERSION="${PROJECT_VERSION}")
target_link_libraries(testkin PRIVATE core)

# What `testkin cc` and `query` need beside the program.
set(support_folder "${PROJECT_BINARY_DIR}/lib/testkin")
configure_file(include/testkin.h "${support_folder}/testkin.h" COPYONLY)
configure_file(src/prolog/testkin.pl "${support_folder}/testkin.pl" COPYONLY)
configure_file(src/prolog/session.pl "${support_folder}/session.pl" COPYONLY)
add_executable(assembler src/backends/native/instrument/assembler_main.c)
target_link_libraries(assembler PRIVATE instrument)
set_target_properties(assembler PROPERTIES OUTPUT_NAME as
                      RUNTIME_OUTPUT_DIRECTORY "${support_folder}")
add_executable(sandbox src/exec/sandbox/sandbox_main.c ${sandbox_sources})
set_target_properties(sandbox PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${support_folder}")
# A sanitizer's runtime has threads and helpers of its own, which do not fit into new namespaces.
target_compile_options(sandbox PRIVATE -fno-sanitize=all)
target_link_options(sandbox PRIVATE -fno-sanitize=all)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  include(cmake/runtime.cmake)
endif()
include(cmake/agent.cmake)
include(cmake/solver.cmake)
include(cmake/mpi.cmake)
include(cmake/install.cmake)

if(TESTKIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
