#include "runners/ctest/ctest.h"

#include "exec/check.h"

static const TkListingOption listing = {
    .argument = "DIR",
    .help = "Run the tests of a CMake build folder",
    .list = tk_ctest_list,
    .of_command = tk_ctest_folder,
    .gives_folders = TRUE,
};

const TkRunner tk_ctest_runner = {
    .name = TK_CTEST,
    .program = "ctest",
    .idle_words = {"-V+|-Q|-j\\d*|--(verbose|output-on-failure|progress)",
                   "--parallel|--timeout|--output-junit"},
    .listing = &listing,
    .list_command = tk_ctest_list_command,
    .write_selection = tk_ctest_write_selection,
    .selects_from_listing = TRUE,
    .checks = (const TkCheck[]){{"record --ctest", "ctest", "cmake", TK_CHECK_VERSION}, {NULL}},
};
