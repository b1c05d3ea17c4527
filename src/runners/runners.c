/* The table of runners. */
#include "runners/runner.h"

#include "util/patterns.h"

#include <string.h>

/* A row stands for the TkRunner tk_NAME_runner. Help texts list them in this order. */
#define RUNNERS(ROW)                                                                               \
    ROW(each)                                                                                      \
    ROW(ctest)                                                                                     \
    ROW(meson)                                                                                     \
    ROW(automake)                                                                                  \
    ROW(maven)                                                                                     \
    ROW(gradle)                                                                                    \
    ROW(tox)                                                                                       \
    ROW(pytest)                                                                                    \
    ROW(unittest)                                                                                  \
    ROW(go)                                                                                        \
    ROW(vitest)                                                                                    \
    ROW(jest)                                                                                      \
    ROW(node)                                                                                      \
    ROW(npm)                                                                                       \
    ROW(cargo)                                                                                     \
    ROW(nextest)                                                                                   \
    ROW(gtest)                                                                                     \
    ROW(catch2)                                                                                    \
    ROW(doctest)                                                                                   \
    ROW(boost)                                                                                     \
    ROW(names)

/* The variables of Check and cmocka, which need no runner. */
#define OTHER_FILTERS "^(CK_(RUN_(CASE|SUITE)|(IN|EX)CLUDE_TAGS)|CMOCKA_(TEST|SKIP)_FILTER)$"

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

/* A runner that leaves a command plain is known by the command alone. */
const TkRunner *tk_runner_of(const TkLaunch *launch) {
    if (g_strcmp0(launch->runner, TK_PLAIN_COMMAND) != 0)
        return tk_runner_named(launch->runner);
    const TkRunner *runner = tk_runner_recognising((const char **)launch->command);
    return runner && !tk_runner_takes_over(runner) ? runner : NULL;
}

gboolean tk_test_is_named_command(const TkTest *test) {
    return g_strcmp0(test->launch.runner, TK_PLAIN_COMMAND) == 0 && test->suite &&
           g_str_has_prefix(test->suite, TK_NAMED_SUITE);
}

gboolean tk_is_filter_setting(const char *setting) {
    g_autofree char *name = g_strndup(setting, strcspn(setting, "="));
    if (!setting[strlen(name)])
        return FALSE;
    for (const TkRunner *const *runner = tk_runners; *runner; runner++) {
        if ((*runner)->variables && g_strv_contains((*runner)->variables, name))
            return TRUE;
    }
    return tk_matches(OTHER_FILTERS, name, G_REGEX_RAW);
}

gboolean tk_launch_runs_one_test(const TkLaunch *launch) {
    const TkRunner *own = tk_runner_named(launch->runner);
    if (own && own->is_framework)
        return TRUE;
    for (const TkRunner *const *runner = tk_runners; *runner; runner++) {
        if ((*runner)->runs_one_test && (*runner)->runs_one_test(launch))
            return TRUE;
    }
    return FALSE;
}
