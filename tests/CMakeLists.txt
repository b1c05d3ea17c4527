# Unit tests mirror src/. The system tests drive the program with real compilers and runners.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(PYTEST NAMES pytest-3 pytest REQUIRED)

add_library(test_support STATIC support/random_suite.c)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC advise record PkgConfig::CMOCKA)

file(GLOB unit_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.c)
foreach(source IN LISTS unit_tests)
  string(REGEX REPLACE "/test_(.*)\\.c" ".\\1" name "${source}")
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
target_compile_definitions(classfile.editor PRIVATE
  SAMPLE_CLASS="${support_folder}/java/lang/TestkinProbe.class")

file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/target*.c)
list(APPEND fuzz_sources ../src/agent/calls.c ../src/agent/probes.c ../src/agent/tracing.c)
add_library(fuzz_targets STATIC ${fuzz_sources})
target_link_libraries(fuzz_targets PUBLIC test_support instrument)
target_link_libraries(fuzz.samples PRIVATE fuzz_targets)
target_compile_definitions(fuzz.samples PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/samples")
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/fuzzer.c)
target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)

add_executable(kernels.check kernels/check_kernels.c)
target_compile_options(kernels.check PRIVATE -ffp-contract=off)
target_link_libraries(kernels.check PRIVATE kernels)
add_test(NAME kernels.check COMMAND kernels.check)

file(GLOB system_tests CONFIGURE_DEPENDS system/test_*.py)
foreach(source IN LISTS system_tests)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "system.\\1" name "${source}")
  add_test(NAME ${name} COMMAND "${PYTEST}" -q -rs -p no:cacheprovider "${source}")
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "TESTKIN=$<TARGET_FILE:testkin>;PYTHONDONTWRITEBYTECODE=1"
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endforeach()
# Maven's local repository does not bear two downloads of one file at once.
set_tests_properties(system.java_builds system.java_frameworks system.java_profiles
  system.java_rewriting system.java_calls system.explore system.explore_paths
  system.explore_sandbox system.pit system.java_impact system.failures system.filters system.importers
  system.install
  PROPERTIES RESOURCE_LOCK maven COST 100)

# Never built: it tells clang-tidy and editors how the other C files are compiled.
file(GLOB_RECURSE other_sources CONFIGURE_DEPENDS system/programs/*.c ../examples/*.c)
add_library(other_objects OBJECT EXCLUDE_FROM_ALL ${other_sources})
target_include_directories(other_objects PRIVATE ../include ../examples/calculator/src)
target_compile_options(other_objects PRIVATE -Wno-missing-prototypes)
