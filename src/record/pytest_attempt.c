/* Records a pytest command. pytest-cov's contexts give the profiles, and the JUnit report gives
 * outcomes and times. */
#include "coverage/readers.h"
#include "formats/junit_match.h"
#include "record/attempt.h"
#include "record/pytest.h"
#include "suite/error.h"
#include "suite/strings.h"

#include <glib/gstdio.h>

enum {
    STATUS_TESTS_FAILED = 1,
    STATUS_USAGE = 4,
};

typedef struct {
    const TkAttemptContext *context;
    const TkJob *job;
    char *data_path;
    char *report_path;
    TkSuite *found; /* with profiles, if any, and no runs */
} Attempt;

/* That of the command's last such option; or NULL. */
static const char *option_value(GStrv command, const char *option) {
    const char *value = NULL;
    for (gsize length = strlen(option); *command; command++) {
        if (g_str_equal(*command, option))
            value = command[1] ? command[1] : "";
        else if (g_str_has_prefix(*command, option) && (*command)[length] == '=')
            value = *command + length + 1;
    }
    return value;
}

static char *choose_report(const TkLaunch *launch, const char *folder) {
    const char *own = option_value(launch->command, "--junitxml");
    own = own ? own : option_value(launch->command, "--junit-xml");
    return own && *own ? g_canonicalize_filename(own, launch->folder)
                       : g_build_filename(folder, "report.xml", NULL);
}

static GStrv recording_command(const Attempt *attempt) {
    GStrv own = attempt->job->launch.command;
    g_autofree char *report = g_strconcat("--junitxml=", attempt->report_path, NULL);
    g_autoptr(GStrvBuilder) first = g_strv_builder_new();
    g_autoptr(GStrvBuilder) last = g_strv_builder_new();
    g_strv_builder_add_many(last, report, "--junit-prefix=", NULL);
    if (!attempt->context->is_rerun) {
        if (!option_value(own, "--cov"))
            g_strv_builder_add(first, "--cov");
        g_strv_builder_add(first, "--cov-report=");
        g_strv_builder_add_many(last, "--maxfail=0", "--cov-branch", "--cov-context=test",
                                "--cov-fail-under=0", NULL);
    }
    g_auto(GStrv) first_words = g_strv_builder_end(first);
    g_auto(GStrv) last_words = g_strv_builder_end(last);
    return tk_pytest_command(own, (const char **)first_words, (const char **)last_words);
}

static gboolean run_pytest(const Attempt *attempt, TkProcessRequest request,
                           TkProcessResult *result, GError **error) {
    g_auto(GStrv) command = recording_command(attempt);
    g_autofree char *data = g_strconcat("COVERAGE_FILE=", attempt->data_path, NULL);
    /* The core that is the default from Python 3.14 has no contexts. */
    char *environment[] = {data, "COVERAGE_CORE=ctrace", NULL};
    request.launch = &(TkLaunch){.command = command,
                                 attempt->job->launch.folder,
                                 attempt->context->is_rerun ? NULL : environment};
    /* An earlier report must not pass for this one. */
    if (g_file_test(attempt->report_path, G_FILE_TEST_IS_REGULAR))
        g_remove(attempt->report_path);
    return tk_process_run(&request, result, error);
}

static gboolean check_end(const Attempt *attempt, const TkProcessResult *result, GError **error) {
    if (result->end == TK_PROCESS_EXITED && result->status <= STATUS_TESTS_FAILED &&
        g_file_test(attempt->report_path, G_FILE_TEST_EXISTS))
        return TRUE;
    if (result->status == STATUS_USAGE && strstr(result->output->str, "unrecognized arguments") &&
        strstr(result->output->str, "--cov-context"))
        return tk_fail(error, "no tests were recorded: this pytest lacks its coverage plugin: "
                              "pip install pytest-cov");
    g_autofree char *message = NULL;
    tk_job_judge(attempt->job, result, &message);
    const char *cause = strstr(result->output->str, "\nERROR");
    cause = cause ? cause + 1 : message ? message : "no report";
    return tk_fail(error, "pytest did not run its tests to the end (%.*s)",
                   (int)strcspn(cause, "\n"), cause);
}

static gboolean read_profiles(const Attempt *attempt, GError **error) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(attempt->context->mutex);
    g_autoptr(TkCoverage) coverage = tk_coverage_new(attempt->context->covered_files);
    if (!g_file_test(attempt->data_path, G_FILE_TEST_EXISTS))
        return tk_fail(error, "no tests were recorded: pytest-cov wrote no data; is it turned off, "
                              "as by --no-cov?");
    if (!tk_coveragepy_read(coverage, attempt->data_path, error))
        return FALSE;
    for (guint number = 0; number < coverage->accounts->len && !*error; number++) {
        const char *name = g_array_index(coverage->accounts, TkAccount, number).name;
        if (!strstr(name, "::"))
            return tk_fail(error,
                           "no tests were recorded: the context \"%s\" is no test of pytest's: "
                           "remove \"context\" and \"dynamic_context\" from coverage.py's settings",
                           name);
        tk_coverage_take(coverage, number, &tk_suite_ensure(attempt->found, name)->profile, error);
    }
    return *error == NULL;
}

static TkSuite *match(const Attempt *attempt, const GArray *cases, GPtrArray *strangers) {
    g_autoptr(TkMatcher) matcher = tk_matcher_new(attempt->found);
    TkSuite *results = tk_suite_new();
    g_ptr_array_set_size(strangers, 0);
    tk_matcher_expect(matcher, cases);
    tk_matcher_apply(matcher, cases, results, strangers);
    return results;
}

/* A report's names cannot be turned back into ids, and a test that ran no code has no context. */
static gboolean add_listed(const Attempt *attempt, GError **error) {
    g_autoptr(TkPytestList) list = tk_pytest_list(&attempt->job->launch, error);
    for (guint index = 0; list && index < list->ids->len; index++)
        tk_suite_ensure(attempt->found, list->ids->pdata[index]);
    return list != NULL;
}

static gboolean gather(const Attempt *attempt, TkSplit *split, GError **error) {
    g_autoptr(GArray) cases = tk_junit_read(attempt->report_path, error);
    if (!cases || (!attempt->context->is_rerun && !read_profiles(attempt, error)))
        return FALSE;
    g_autoptr(GPtrArray) strangers = g_ptr_array_new();
    g_autoptr(TkSuite) results = match(attempt, cases, strangers);
    /* Where a file cannot be collected there is no list, and the report tells of that file. */
    g_autoptr(GError) unlisted = NULL;
    if (strangers->len > 0 && add_listed(attempt, &unlisted)) {
        tk_suite_free(results);
        results = match(attempt, cases, strangers);
    }
    for (guint index = 0; index < strangers->len && !split->unexplained_failure; index++) {
        const TkCase *own = strangers->pdata[index];
        g_autofree char *name = tk_case_describe(own);
        if (tk_outcome_is_failure(own->run.outcome))
            split->unexplained_failure = g_strconcat(name, ": ", own->run.message, NULL);
    }
    split->tests = g_ptr_array_ref(results->tests);
    for (guint index = 0; index < split->tests->len; index++) {
        TkTest *test = split->tests->pdata[index];
        TkProfile *profile = &tk_suite_ensure(attempt->found, test->name)->profile;
        test->profile = *profile;
        *profile = (TkProfile){0};
    }
    return TRUE;
}

gboolean tk_attempt_pytest(const TkAttemptContext *context, const TkJob *job,
                           TkProcessRequest request, TkSplit *split, GError **error) {
    g_autoptr(TkSharedFolder) folder = tk_shared_folder_make(error);
    if (!folder)
        return FALSE;
    g_autofree char *data_path = g_build_filename(folder->path, ".coverage", NULL);
    g_autofree char *report_path = choose_report(&job->launch, folder->path);
    g_autoptr(TkSuite) found = tk_suite_new();
    Attempt attempt = {context, job, data_path, report_path, found};
    g_auto(TkProcessResult) result = {0};
    return run_pytest(&attempt, request, &result, error) && result.end != TK_PROCESS_INTERRUPTED &&
           check_end(&attempt, &result, error) && gather(&attempt, split, error);
}
