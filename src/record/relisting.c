#include "record/relisting.h"

#include "record/go.h"
#include "record/runners.h"
#include "suite/error.h"

#include <string.h>

static TkJob *job_as_stored(const TkTest *test) {
    TkJob *job =
        tk_job_new(test->job ? test->job : test->launch.selector, test->launch.runner, NULL);
    tk_launch_clear(&job->launch);
    tk_launch_copy(&job->launch, &test->launch);
    /* Else the names of its tests start with its own. */
    job->is_anonymous = !g_str_has_prefix(test->name, job->name);
    job->skip_status = TK_USUAL_SKIP_STATUS;
    return job;
}

static GPtrArray *list_again(const TkTest *test, const TkRunner *runner, GError **error) {
    GPtrArray *jobs = runner->list(test->listing, error);
    if (!jobs) {
        g_prefix_error(error,
                       "the suite \"%s\" cannot be listed as it was recorded: ", test->suite);
        return NULL;
    }
    /* Only ctest knows the folder that a test must run in. */
    for (guint index = 0; runner->list != tk_runner_ctest && index < jobs->len; index++) {
        TkLaunch *launch = &((TkJob *)jobs->pdata[index])->launch;
        g_free(launch->folder);
        launch->folder = g_strdup(test->launch.folder);
    }
    return jobs;
}

/* NULL if the stored command is all there is to know, or all that is left. */
static const TkRunner *runner_of(const TkTest *test) {
    for (const TkRunner *runner = tk_runners; runner < tk_runners + TK_RUNNER_COUNT; runner++) {
        if (test->listing && g_str_equal(runner->name, test->launch.runner) &&
            (runner->list != tk_runner_each || g_file_test(test->listing, G_FILE_TEST_IS_REGULAR)))
            return runner;
    }
    return NULL;
}

GPtrArray *tk_jobs_as_recorded(const TkSuite *suite, GError **error) {
    g_autoptr(GPtrArray) jobs = tk_jobs_new();
    g_autoptr(GHashTable) done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        if (!test->launch.runner || !test->launch.selector || !test->launch.command)
            continue;
        const TkRunner *runner = runner_of(test);
        gboolean is_go = g_str_equal(test->launch.runner, TK_RUNNER_GO);
        const char *origin = runner ? test->listing : is_go ? test->suite : test->launch.selector;
        if (!g_hash_table_add(done, g_strconcat(test->launch.runner, " ", origin, NULL)))
            continue;
        if (!runner && !is_go) {
            g_ptr_array_add(jobs, job_as_stored(test));
            continue;
        }
        GPtrArray *listed =
            runner ? list_again(test, runner, error) : tk_runner_go(&test->launch, FALSE, error);
        if (!listed)
            return NULL;
        g_ptr_array_extend_and_steal(jobs, listed);
    }
    if (jobs->len == 0)
        tk_fail(error, "the store does not say how its tests are run, as they were not recorded: "
                       "give --each FILE, --ctest DIR, --gtest EXE, or -- COMMAND with {} for a "
                       "test's name");
    return *error ? NULL : g_steal_pointer(&jobs);
}

static void relocate(char **text, const GRegex *old_root, const char *new_root) {
    g_autofree char *old = *text;
    *text = old ? g_regex_replace_literal(old_root, old, -1, 0, new_root, 0, NULL) : NULL;
}

void tk_suite_relocate(TkSuite *suite, const char *old_root, const char *new_root) {
    g_autofree char *escaped = g_regex_escape_string(old_root, -1);
    g_autofree char *pattern = g_strconcat("(?<![\\w./])", escaped, "(?![\\w.-])", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        TkTest *test = suite->tests->pdata[number];
        relocate(&test->listing, regex, new_root);
        relocate(&test->launch.folder, regex, new_root);
        for (GStrv word = test->launch.command; word && *word; word++)
            relocate(word, regex, new_root);
    }
}

static gboolean check_template(const char *const *command, GError **error) {
    for (const char *const *word = command + 1; *word; word++) {
        if (strstr(*word, "{}") && g_regex_match_simple("^-[a-z]*c$", word[-1], G_REGEX_RAW, 0))
            return tk_fail(error, "a name in place of {} would become a part of that script: use "
                                  "the variable TESTKIN_TEST there");
    }
    g_autoptr(GPtrArray) jobs =
        strstr(command[0], "{}") ? tk_jobs_new() : tk_runner_command(NULL, command, NULL, error);
    return jobs != NULL;
}

GPtrArray *tk_jobs_from_template(const TkSuite *suite, const char *const *command, GError **error) {
    if (!check_template(command, error))
        return NULL;
    GPtrArray *jobs = tk_jobs_new();
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const char *name = tk_suite_test(suite, number)->name;
        TkJob *job = tk_job_new(name, "template", command);
        for (GStrv word = job->launch.command; *word; word++) {
            g_auto(GStrv) pieces = g_strsplit(*word, "{}", -1);
            g_free(*word);
            *word = g_strjoinv(name, pieces);
        }
        job->launch.environment = g_new0(char *, 2);
        job->launch.environment[0] = g_strconcat("TESTKIN_TEST=", name, NULL);
        job->is_anonymous = TRUE;
        job->skip_status = TK_USUAL_SKIP_STATUS;
        g_ptr_array_add(jobs, job);
    }
    return jobs;
}
