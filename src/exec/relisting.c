#include "exec/relisting.h"

#include "exec/job_index.h"
#include "exec/listing.h"
#include "util/error.h"
#include "util/patterns.h"
#include "util/strings.h"

#include <string.h>

/* The jobs whose tests have no prefix. A command that failed outside its tests is stored beside
 * them, and says nothing of their names. */
static GHashTable *find_jobs_of_bare_tests(const TkSuite *suite) {
    GHashTable *jobs = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        const char *name = tk_test_plain_name(test);
        if (test->job && !g_str_equal(name, test->job) && tk_test_own_name(test) == name)
            g_hash_table_add(jobs, test->job);
    }
    return jobs;
}

static TkJob *job_as_stored(const TkTest *test, const TkLaunch *launch,
                            GHashTable *jobs_of_bare_tests) {
    TkJob *job = tk_job_from_launch(test->job ? test->job : launch->selector, launch);
    const char *name = tk_test_plain_name(test);
    job->is_anonymous = g_str_equal(name, job->name)
                            ? !test->listing && g_hash_table_contains(jobs_of_bare_tests, job->name)
                            : tk_test_own_name(test) == name;
    job->skip_status = TK_USUAL_SKIP_STATUS;
    return job;
}

GPtrArray *tk_jobs_listed_for(const TkTest *test, const TkRunner *runner, const char *path,
                              gboolean may_build, GError **error) {
    g_auto(GStrv) command = test ? g_strdupv(test->launch.listed_by) : NULL;
    if (command && !tk_command_unmask(command, error))
        return NULL;
    return tk_listing_jobs(runner, &(TkListingRequest){path, (const char **)command, may_build},
                           error);
}

static GPtrArray *list_again(const TkTest *test, const TkRunner *runner, gboolean may_build,
                             GError **error) {
    GPtrArray *jobs = tk_jobs_listed_for(test, runner, test->listing, may_build, error);
    if (!jobs) {
        g_prefix_error(error,
                       "the suite \"%s\" cannot be listed as it was recorded: ", test->suite);
        return NULL;
    }
    for (guint index = 0; !runner->listing->gives_folders && index < jobs->len; index++) {
        tk_launch_set_folder(&((TkJob *)jobs->pdata[index])->launch, test->launch.folder);
    }
    return jobs;
}

const TkRunner *tk_runner_listing(const TkTest *test) {
    const TkRunner *runner = test->listing ? tk_runner_named(test->launch.runner) : NULL;
    if (!runner || !runner->listing)
        return NULL;
    if (!runner->listing->may_be_stream)
        return runner;
    /* People write such a list anew for each shard. */
    return !test->is_listing_taken && g_file_test(test->listing, G_FILE_TEST_IS_REGULAR) ? runner
                                                                                         : NULL;
}

char *tk_listing_key(const TkTest *test) {
    g_autofree char *command =
        test->launch.listed_by ? g_strjoinv("\n", test->launch.listed_by) : NULL;
    return g_strjoin("\n", test->listing, command, NULL);
}

/* Adds the jobs of the suite that a test is from, unless `done` has that. If no runner lists them,
 * the stored command is all there is to know, or all that is left. */
static gboolean add_jobs_of(const TkTest *test, GHashTable *jobs_of_bare_tests, GHashTable *done,
                            gboolean may_build, GPtrArray *jobs, GError **error) {
    const TkLaunch *launch = &test->launch;
    const TkRunner *by_path = tk_runner_listing(test);
    const TkRunner *runner = tk_runner_named(launch->runner);
    gboolean is_listed = by_path || (runner && runner->list_command && !runner->listing);
    g_autofree char *origin =
        by_path ? tk_listing_key(test) : g_strdup(is_listed ? test->suite : launch->selector);
    if (!g_hash_table_add(
            done, g_strjoin("\n", launch->runner, origin, is_listed ? NULL : launch->folder, NULL)))
        return TRUE;
    g_auto(TkLaunch) unmasked = {0};
    tk_launch_copy(&unmasked, launch);
    if (!by_path && !tk_command_unmask(unmasked.command, error))
        return FALSE;
    if (!is_listed) {
        g_ptr_array_add(jobs, job_as_stored(test, &unmasked, jobs_of_bare_tests));
        return TRUE;
    }
    GPtrArray *listed = by_path ? list_again(test, by_path, may_build, error)
                                : runner->list_command(&unmasked, error);
    if (!listed)
        return FALSE;
    g_ptr_array_extend_and_steal(jobs, listed);
    return TRUE;
}

static void add_filters(TkJob *job, const TkTest *test) {
    g_autoptr(GStrvBuilder) changes = g_strv_builder_new();
    for (GStrv change = test->launch.environment; change && *change; change++) {
        if (tk_is_filter_setting(*change))
            g_strv_builder_add(changes, *change);
    }
    g_auto(GStrv) stored = g_strv_builder_end(changes);
    g_auto(GStrv) own = job->launch.environment;
    job->launch.environment = tk_strings_join(stored, own);
}

void tk_jobs_follow_store(const GPtrArray *jobs, const TkSuite *suite) {
    g_autoptr(GHashTable) index = tk_job_index_new(jobs);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        TkJob *job = tk_job_index_find(index, test);
        if (job && g_hash_table_add(seen, job)) {
            add_filters(job, test);
            job->split = job->case_names ? TK_SPLIT_ANY : TK_SPLIT_NONE;
        }
        if (job && test->job && !tk_test_is_whole_job(test))
            job->split = MAX(job->split, test->case_name ? TK_SPLIT_ANY : TK_SPLIT_FUNCTIONS);
    }
}

GPtrArray *tk_jobs_as_recorded(const TkSuite *suite, const gboolean *is_wanted, gboolean may_build,
                               GError **error) {
    g_autoptr(GPtrArray) jobs = tk_jobs_new();
    g_autoptr(GHashTable) done = tk_string_table_new();
    g_autoptr(GHashTable) jobs_of_bare_tests = find_jobs_of_bare_tests(suite);
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        if ((!is_wanted || is_wanted[number]) && test->launch.runner && test->launch.selector &&
            test->launch.command &&
            !add_jobs_of(test, jobs_of_bare_tests, done, may_build, jobs, error))
            return NULL;
    }
    tk_jobs_follow_store(jobs, suite);
    if (jobs->len > 0)
        return g_steal_pointer(&jobs);
    g_autofree char *choices = tk_listing_choices(", or ");
    tk_fail(error,
            "the store does not say how its tests are run, as they were not recorded: give %s with "
            "{} for a test's name",
            choices);
    return NULL;
}

gboolean tk_word_is_script(const char *const *command, guint position) {
    g_autoptr(GString) before = g_string_new(NULL);
    for (guint index = 0; index < position; index++)
        g_string_append_printf(before, "\n%s", command[index]);
    return tk_matches("\n-[a-z]*c$|[\n/][a-z]*sh(\n[-+].*|\n[a-z]+)*"
                      "\n-[A-Za-z]*c[A-Za-z]*((?<=o)\n\\w+|\n[-+].*)*$",
                      before->str, G_REGEX_RAW);
}

static gboolean check_template(const char *const *command, GError **error) {
    for (guint index = 1; command[index]; index++) {
        if (strstr(command[index], "{}") && tk_word_is_script(command, index))
            return tk_fail(error, "a name in place of {} would become a part of that script: use "
                                  "the variable TESTKIN_TEST there");
    }
    return strstr(command[0], "{}") || tk_program_check(command[0], error);
}

GPtrArray *tk_jobs_from_template(const TkSuite *suite, const char *const *command, GError **error) {
    if (!check_template(command, error))
        return NULL;
    GPtrArray *jobs = tk_jobs_new();
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const char *name = tk_suite_test(suite, number)->name;
        TkJob *job = tk_job_new(name, TK_TEMPLATE_COMMAND, command);
        for (GStrv word = job->launch.command; *word; word++) {
            g_auto(GStrv) pieces = g_strsplit(*word, "{}", -1);
            g_free(*word);
            *word = g_strjoinv(name, pieces);
        }
        tk_launch_set_variable(&job->launch, "TESTKIN_TEST", name);
        job->is_anonymous = TRUE;
        job->skip_status = TK_USUAL_SKIP_STATUS;
        g_ptr_array_add(jobs, job);
    }
    return jobs;
}
