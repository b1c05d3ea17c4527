/* Python's other ways to start tests. The plugin tells of the tests, so these only have to be
 * recognised. Each runs as a whole. */
#include "runners/python_tools.h"

#include "runners/runner.h"

extern const TkBackend tk_python_backend;

guint tk_python_program_length(const char *const *command, const char *program) {
    gboolean is_launched = FALSE;
    for (guint index = 0; command[index]; index++) {
        if (tk_command_is(command + index, program) && (index == 0 || is_launched))
            return index + 1;
        is_launched |= tk_command_is(command + index, "-m|run|env|uvx|.*-run");
    }
    return 0;
}

static gboolean is_unittest(const char *const *command) {
    return tk_python_program_length(command, "unittest") > 1 &&
           g_str_equal(command[tk_python_program_length(command, "unittest") - 2], "-m");
}

const TkRunner tk_unittest_runner = {
    .name = "unittest",
    .backend = &tk_python_backend,
    .program = "unittest",
    .recognises = is_unittest,
    .idle_words = {"-[qvbcf]+|--quiet|--verbose|--buffer|--catch|--failfast|--locals",
                   "--durations"},
};

static gboolean is_tox(const char *const *command) {
    return tk_python_program_length(command, "[tn]ox") > 0;
}

const TkRunner tk_tox_runner = {
    .name = "tox",
    .backend = &tk_python_backend,
    .program = "[tn]ox",
    .recognises = is_tox,
    .idle_words = {"-[qvrR]+|--quiet|--verbose|--recreate", "--colored"},
    .makes_environments = TRUE,
};
