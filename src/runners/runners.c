/* The table of runners. */
#include "runners/runner.h"

/* A row stands for the TkRunner tk_NAME_runner. Help texts list them in this order. */
#define RUNNERS(ROW)                                                                               \
    ROW(each)                                                                                      \
    ROW(ctest)                                                                                     \
    ROW(gtest)                                                                                     \
    ROW(maven)                                                                                     \
    ROW(gradle)                                                                                    \
    ROW(tox)                                                                                       \
    ROW(pytest)                                                                                    \
    ROW(unittest)                                                                                  \
    ROW(go)                                                                                        \
    ROW(names)

#define DECLARE(name) extern const TkRunner tk_##name##_runner;
#define ADDRESS(name) &tk_##name##_runner,

RUNNERS(DECLARE)

const TkRunner *const tk_runners[] = {RUNNERS(ADDRESS) NULL};

const TkRunner *tk_runner_named(const char *name) {
    for (const TkRunner *const *runner = tk_runners; name && *runner; runner++) {
        if (g_str_equal((*runner)->name, name))
            return *runner;
    }
    return NULL;
}

const TkRunner *tk_runner_recognising(const char *const *command) {
    for (const TkRunner *const *each = tk_runners; command && *each; each++) {
        const TkRunner *runner = *each;
        if (runner->recognises ? runner->recognises(command)
                               : runner->program && tk_command_is(command, runner->program))
            return runner;
    }
    return NULL;
}

/* A runner that neither lists a command's tests nor has them observed in its own way leaves the
 * command plain, so it is known by the command alone. */
const TkRunner *tk_runner_of(const TkLaunch *launch) {
    if (g_strcmp0(launch->runner, TK_PLAIN_COMMAND) != 0)
        return tk_runner_named(launch->runner);
    const TkRunner *runner = tk_runner_recognising((const char **)launch->command);
    return runner && !runner->list_command && !runner->backend ? runner : NULL;
}

gboolean tk_test_is_named_command(const TkTest *test) {
    return g_strcmp0(test->launch.runner, TK_PLAIN_COMMAND) == 0 && test->suite &&
           g_str_has_prefix(test->suite, TK_NAMED_SUITE);
}

gboolean tk_launch_runs_one_test(const TkLaunch *launch) {
    for (const TkRunner *const *runner = tk_runners; *runner; runner++) {
        if ((*runner)->runs_one_test && (*runner)->runs_one_test(launch))
            return TRUE;
    }
    return FALSE;
}
