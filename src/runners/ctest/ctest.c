#include "runners/ctest/ctest.h"

#include "exec/check.h"
#include "exec/job_choice.h"

static const TkListingOption listing = {
    .argument = "DIR",
    .help = "Run the tests of a CMake build folder",
    .list = tk_ctest_list,
    .read_command = tk_ctest_read_command,
    .lasting_part = tk_ctest_lasting_part,
    .gives_folders = TRUE,
};

const TkRunner tk_ctest_runner = {
    .name = TK_CTEST,
    .program = "ctest",
    .recognises = tk_ctest_recognises,
    .idle_words = {"-V+|-Q|-j\\d*|--(verbose|output-on-failure|progress)",
                   "--parallel|--timeout|--output-junit"},
    .listing = &listing,
    .write_selection = tk_ctest_write_selection,
    .unit_of = tk_job_unit_of,
    .selects_from_listing = TRUE,
    .unregister = tk_ctest_unregister,
    .checks = (const TkCheck[]){{"record --ctest", "ctest", "cmake", TK_CHECK_VERSION}, {NULL}},
};
