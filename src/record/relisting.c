#include "record/relisting.h"

#include "record/go.h"
#include "record/runners.h"
#include "suite/error.h"
#include "suite/strings.h"

#include <string.h>

/* The jobs whose tests have no prefix. A command that failed outside its tests is stored beside
 * them, and says nothing of their names. */
static GHashTable *find_jobs_of_bare_tests(const TkSuite *suite) {
    GHashTable *jobs = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        if (test->job && !g_str_equal(test->name, test->job) &&
            tk_test_own_name(test) == test->name)
            g_hash_table_add(jobs, test->job);
    }
    return jobs;
}

static TkJob *job_as_stored(const TkTest *test, GHashTable *jobs_of_bare_tests) {
    TkJob *job = tk_job_from_launch(test->job ? test->job : test->launch.selector, &test->launch);
    job->is_anonymous = g_str_equal(test->name, job->name)
                            ? !test->listing && g_hash_table_contains(jobs_of_bare_tests, job->name)
                            : tk_test_own_name(test) == test->name;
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
    g_autoptr(GHashTable) done = tk_string_table_new();
    g_autoptr(GHashTable) jobs_of_bare_tests = find_jobs_of_bare_tests(suite);
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        if (!test->launch.runner || !test->launch.selector || !test->launch.command)
            continue;
        const TkRunner *runner = runner_of(test);
        gboolean is_go = g_str_equal(test->launch.runner, TK_RUNNER_GO);
        const char *origin = runner ? test->listing : is_go ? test->suite : test->launch.selector;
        const char *folder = runner || is_go ? NULL : test->launch.folder;
        if (!g_hash_table_add(done, g_strjoin("\n", test->launch.runner, origin, folder, NULL)))
            continue;
        if (!runner && !is_go) {
            g_ptr_array_add(jobs, job_as_stored(test, jobs_of_bare_tests));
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

/* Whether a word of a command is a script: it follows -c, or a shell's options that hold a c. */
static gboolean is_script(const char *const *command, guint position) {
    g_autoptr(GString) before = g_string_new(NULL);
    for (guint index = 0; index < position; index++)
        g_string_append_printf(before, "\n%s", command[index]);
    return g_regex_match_simple("\n-[a-z]*c$|[\n/][a-z]*sh(\n[-+].*|\n[a-z]+)*"
                                "\n-[A-Za-z]*c[A-Za-z]*((?<=o)\n\\w+|\n[-+].*)*$",
                                before->str, G_REGEX_RAW, 0);
}

/* A script has quoted no more than the old path needed. */
static gboolean needs_more_quoting(const char *old_root, const char *new_root) {
    for (const char *next = new_root; *next; next++) {
        if (strchr(" \t\n!\"#$&'()*;<>?[\\]`{|}", *next) && !strchr(old_root, *next))
            return TRUE;
    }
    return FALSE;
}

gboolean tk_suite_relocate(TkSuite *suite, const char *old_root, const char *new_root,
                           GError **error) {
    g_autofree char *escaped = g_regex_escape_string(old_root, -1);
    g_autofree char *pattern = g_strconcat("(?<![\\w./])", escaped, "(?![\\w.-])", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    gboolean is_risky = needs_more_quoting(old_root, new_root);
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        TkTest *test = suite->tests->pdata[number];
        GStrv command = test->launch.command;
        relocate(&test->listing, regex, new_root);
        relocate(&test->launch.folder, regex, new_root);
        for (guint index = 0; command && command[index]; index++) {
            if (is_risky && g_regex_match(regex, command[index], 0, NULL) &&
                is_script((const char **)command, index) && !runner_of(test))
                return tk_fail(error,
                               "the script of %s names %s, and a shell would misread %s in its "
                               "place: record the suite here",
                               test->name, old_root, new_root);
            relocate(&command[index], regex, new_root);
        }
    }
    return TRUE;
}

static gboolean check_template(const char *const *command, GError **error) {
    for (guint index = 1; command[index]; index++) {
        if (strstr(command[index], "{}") && is_script(command, index))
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
