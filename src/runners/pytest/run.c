/* Runs a pytest command, and reads its tests' outcomes and times from its JUnit report. */
#include "formats/junit_match.h"
#include "record/observation.h"
#include "runners/pytest/pytest.h"
#include "util/error.h"
#include "util/folder.h"
#include "util/strings.h"

#include <glib/gstdio.h>

enum {
    STATUS_TESTS_FAILED = 1,
    STATUS_USAGE = 4,
};

static char *choose_report(const TkLaunch *launch, const char *folder) {
    const char *own = tk_pytest_option(launch->command, "--junitxml");
    own = own ? own : tk_pytest_option(launch->command, "--junit-xml");
    return own && *own ? g_canonicalize_filename(own, launch->folder)
                       : g_build_filename(folder, "report.xml", NULL);
}

static TkObservation *prepare(const TkAttempt *attempt, const char *report_path, GError **error) {
    g_autofree char *report = g_strconcat("--junitxml=", report_path, NULL);
    const char *last[] = {report, "--junit-prefix=",
                          attempt->session->options.wants_profiles ? "--maxfail=0" : NULL, NULL};
    TkLaunch launch = attempt->job->launch;
    g_auto(GStrv) command = tk_pytest_command(launch.command, (const char *[]){NULL}, last);
    launch.command = command;
    /* An earlier report must not pass for this one. */
    if (g_file_test(report_path, G_FILE_TEST_IS_REGULAR))
        g_remove(report_path);
    return tk_observation_prepare(attempt, &launch, error);
}

static gboolean check_end(const TkJob *job, const TkProcessResult *process, const char *report_path,
                          GError **error) {
    if (process->end == TK_PROCESS_EXITED && process->status <= STATUS_TESTS_FAILED &&
        g_file_test(report_path, G_FILE_TEST_EXISTS))
        return TRUE;
    if (process->status == STATUS_USAGE && strstr(process->output->str, "unrecognized arguments") &&
        strstr(process->output->str, "--cov-context"))
        return tk_fail(error, "no tests were recorded: this pytest lacks its coverage plugin: "
                              "pip install pytest-cov");
    g_autofree char *message = NULL;
    tk_job_judge(job, process, &message);
    const char *cause = strstr(process->output->str, "\nERROR");
    cause = cause ? cause + 1 : message ? message : "no report";
    return tk_fail_with(error, TK_ERROR_COMMAND_FAILED,
                        "pytest did not run its tests to the end (%.*s)", (int)strcspn(cause, "\n"),
                        cause);
}

static void move_profile(TkTest *from, TkTest *to) {
    to->profile = from->profile;
    from->profile = (TkProfile){0};
}

/* The tests that ran code, with their profiles and no runs. */
static TkSuite *collect_profiles(TkObservation *observation, GError **error) {
    g_auto(TkJobResult) observed = {0};
    if (!tk_observation_collect(observation, &observed, error))
        return NULL;
    TkSuite *found = tk_suite_new();
    for (guint index = 0; observed.has_boundaries && index < observed.tests->len; index++) {
        TkTest *test = observed.tests->pdata[index];
        move_profile(test, tk_suite_ensure(found, test->name));
    }
    return found;
}

static TkSuite *match(const TkSuite *found, const GArray *cases, GPtrArray *unmatched) {
    g_autoptr(TkMatcher) matcher = tk_matcher_new(found);
    TkSuite *results = tk_suite_new();
    g_ptr_array_set_size(unmatched, 0);
    tk_matcher_expect(matcher, cases);
    tk_matcher_apply(matcher, cases, results, unmatched);
    return results;
}

/* A report's names cannot be turned back into ids, and a test that ran no code has no context. */
static gboolean add_listed(const TkJob *job, TkSuite *found, GError **error) {
    g_autoptr(TkPytestList) list = tk_pytest_list(&job->launch, error);
    for (guint index = 0; list && index < list->ids->len; index++)
        tk_suite_ensure(found, list->ids->pdata[index]);
    return list != NULL;
}

static gboolean gather(const TkJob *job, const GArray *cases, TkSuite *found, TkJobResult *result,
                       GError **error) {
    g_autoptr(GPtrArray) unmatched = g_ptr_array_new();
    g_autoptr(TkSuite) results = match(found, cases, unmatched);
    /* Where a file cannot be collected there is no list, and the report tells of that file. */
    g_autoptr(GError) unlisted = NULL;
    if (unmatched->len > 0 && add_listed(job, found, &unlisted)) {
        tk_suite_free(results);
        results = match(found, cases, unmatched);
    }
    if (tk_error_is(unlisted, TK_ERROR_INTERRUPTED))
        return tk_fail_from(error, &unlisted);
    for (guint index = 0; index < unmatched->len && !result->unexplained_failure; index++) {
        const TkCase *own = unmatched->pdata[index];
        g_autofree char *name = tk_case_describe(own);
        if (tk_outcome_is_failure(own->run.outcome))
            result->unexplained_failure = g_strconcat(name, ": ", own->run.message, NULL);
    }
    tk_job_result_set_tests(result, g_ptr_array_ref(results->tests));
    for (guint index = 0; index < result->tests->len; index++) {
        TkTest *test = result->tests->pdata[index];
        move_profile(tk_suite_ensure(found, test->name), test);
    }
    return TRUE;
}

gboolean tk_pytest_run(const TkAttempt *attempt, TkJobResult *result, GError **error) {
    const TkJob *job = attempt->job;
    g_autoptr(TkFolder) folder = tk_folder_new(error);
    if (!folder)
        return FALSE;
    g_autofree char *report_path = choose_report(&job->launch, folder->path);
    g_autoptr(TkObservation) observation = prepare(attempt, report_path, error);
    if (!observation || !tk_observation_run(observation, error) ||
        !check_end(job, &observation->process, report_path, error))
        return FALSE;
    g_autoptr(GArray) cases = tk_junit_read(report_path, error);
    g_autoptr(TkSuite) found = cases ? collect_profiles(observation, error) : NULL;
    return found && gather(job, cases, found, result, error);
}
