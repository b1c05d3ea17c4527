cmake_minimum_required(VERSION 3.22)
project(testkin VERSION 0.1.0 LANGUAGES C)

option(TESTKIN_TESTS "Build the tests; needs cmocka and pytest" OFF)
option(TESTKIN_WERROR "Treat compiler warnings as errors" OFF)
option(TESTKIN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(warning_flags -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
    -Wno-missing-field-initializers)
if(TESTKIN_WERROR)
  list(APPEND warning_flags -Werror)
endif()
add_compile_options(${warning_flags})
add_compile_definitions(_GNU_SOURCE)
include_directories(src)
if(TESTKIN_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.72)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3>=3.35)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)

# One library for each folder of src/.
function(add_part name)
  file(GLOB sources CONFIGURE_DEPENDS src/${name}/*.c)
  list(FILTER sources EXCLUDE REGEX "main\\.c$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_part(suite PkgConfig::GLIB m)
add_part(instrument suite stdc++) # for its demangler
add_part(store suite PkgConfig::SQLITE PkgConfig::ZSTD)
add_part(formats suite PkgConfig::ARCHIVE)
add_part(measure suite OpenMP::OpenMP_C)
add_part(advise measure)
add_part(record store formats PkgConfig::JANSSON)
add_part(cli advise instrument record)

add_executable(testkin src/cli/main.c)
target_compile_definitions(testkin PRIVATE TK_VERSION="${PROJECT_VERSION}")
target_link_libraries(testkin PRIVATE cli)

# What `testkin cc` needs beside the program.
set(support_folder "${PROJECT_BINARY_DIR}/lib/testkin")
configure_file(include/testkin.h "${support_folder}/testkin.h" COPYONLY)
add_executable(assembler src/cli/assembler_main.c)
target_link_libraries(assembler PRIVATE instrument)
set_target_properties(assembler PROPERTIES OUTPUT_NAME as
                      RUNTIME_OUTPUT_DIRECTORY "${support_folder}")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  include(cmake/runtime.cmake)
endif()

if(TESTKIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
