# Unit tests mirror src/. The system tests drive the program with real compilers and runners.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(PYTEST NAMES pytest-3 pytest REQUIRED)

add_library(test_support STATIC support/random_suite.c)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC core PkgConfig::CMOCKA)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.c)
list(FILTER unit_tests EXCLUDE REGEX "^system/")
foreach(source IN LISTS unit_tests)
  string(REGEX REPLACE "test_([^/]*)\\.c$" "\\1" name "${source}")
  string(REPLACE / . name "${name}")
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
target_compile_definitions(backends.jvm.editor PRIVATE
  SAMPLE_CLASS="${support_folder}/java/lang/TestkinProbe.class")

file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/target*.c)
set(agent ../src/backends/jvm/agent)
list(APPEND fuzz_sources ${agent}/calls.c ${agent}/probes.c ${agent}/serving.c
     ${agent}/switches.c ${agent}/tracing.c)
add_library(fuzz_targets STATIC ${fuzz_sources})
target_link_libraries(fuzz_targets PUBLIC test_support)
target_link_libraries(fuzz.samples PRIVATE fuzz_targets)
target_compile_definitions(fuzz.samples PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/samples")
set(seed_folder "${PROJECT_BINARY_DIR}/fuzz-work")
add_test(NAME fuzz.seeds
         COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/make_seeds.py" "${seed_folder}")
set_tests_properties(fuzz.seeds PROPERTIES FIXTURES_SETUP seeds
                     ENVIRONMENT "TESTKIN=$<TARGET_FILE:testkin>")
set_tests_properties(fuzz.samples PROPERTIES FIXTURES_REQUIRED seeds
                     WORKING_DIRECTORY "${seed_folder}")
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/fuzzer.c)
target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)

add_executable(measure.kernels measure/check_kernels.c)
target_compile_options(measure.kernels PRIVATE -ffp-contract=off)
target_link_libraries(measure.kernels PRIVATE kernels)
add_test(NAME measure.kernels COMMAND measure.kernels)

# .ci/run tests a plain and a sanitized build. The `plain` tests give the sanitizers nothing to see,
# as they test code that is never built with them, or cannot run under them. The `slow` ones spend
# their time in other tools, so they run once, under the sanitizers.
set(plain_tests "install|manual|java_rewriting|kernels|layers|limits")
set(slow_tests "binary|build_runners|explore.*|filters|frameworks|gate|go.*|impact|importers|java_.*|javascript.*|patch.*|pit|probes|pytest|python_.*|runtime|rust")
file(GLOB system_tests CONFIGURE_DEPENDS system/test_*.py)
foreach(source IN LISTS system_tests)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "system.\\1" name "${source}")
  add_test(NAME ${name} COMMAND "${PYTEST}" -q -rs -p no:cacheprovider "${source}")
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "TESTKIN=$<TARGET_FILE:testkin>;PYTHONDONTWRITEBYTECODE=1"
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
  if(name MATCHES "^system\\.(${plain_tests})$")
    set_tests_properties(${name} PROPERTIES LABELS plain COST 50)
  elseif(name MATCHES "^system\\.(${slow_tests})$")
    set_tests_properties(${name} PROPERTIES LABELS slow COST 100)
  endif()
endforeach()

# Never built: it tells clang-tidy and editors how the other C files are compiled.
file(GLOB_RECURSE other_sources CONFIGURE_DEPENDS system/programs/*.c ../examples/*.c)
add_library(other_objects OBJECT EXCLUDE_FROM_ALL ${other_sources})
target_include_directories(other_objects PRIVATE ../include ../examples/calculator/src)
target_compile_options(other_objects PRIVATE -Wno-missing-prototypes)
