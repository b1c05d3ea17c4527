/* Python under pytest, through pytest-cov. Its contexts tell the tests apart. */
#include "backends/backend.h"

#include "backends/python/language.h"
#include "formats/coverage/readers.h"
#include "record/empty_recording.h"
#include "record/observation.h"
#include "runners/pytest/command.h"
#include "util/error.h"
#include "util/folder.h"

#include <string.h>

static char *data_path_in(const TkFolder *folder) {
    return g_build_filename(folder->path, ".coverage", NULL);
}

static void turn_coverage_on(TkLaunch *launch, const TkFolder *folder) {
    static const char *const last[] = {"--cov-branch", "--cov-context=test", "--cov-fail-under=0",
                                       NULL};
    const char *first[] = {"--cov", "--cov-report=", NULL};
    gboolean names_source = tk_pytest_option(launch->command, "--cov") != NULL;
    tk_launch_set_command(launch, tk_pytest_command(launch->command, first + names_source, last));
    g_autofree char *data_path = data_path_in(folder);
    tk_launch_set_variable(launch, "COVERAGE_FILE", data_path);
    /* The core that is the default from Python 3.14 has no contexts. */
    tk_launch_set_variable(launch, "COVERAGE_CORE", "ctrace");
}

/* Returns the folder of coverage.py's data. */
static gpointer prepare(G_GNUC_UNUSED gpointer state, TkObservation *observation, GError **error) {
    TkFolder *folder = tk_folder_new(error);
    if (folder && observation->attempt.session->options.wants_profiles)
        turn_coverage_on(&observation->launch, folder);
    return folder;
}

static gboolean add_test(TkCoverage *coverage, guint account, GPtrArray *tests, GError **error) {
    const char *name = g_array_index(coverage->accounts, TkAccount, account).name;
    if (!strstr(name, "::"))
        return tk_fail(error,
                       "no tests were recorded: the context \"%s\" is no test of pytest's: "
                       "remove \"context\" and \"dynamic_context\" from coverage.py's settings",
                       name);
    TkTest *test = tk_test_new(name);
    tk_test_add_run(test, TK_OUTCOME_UNKNOWN, 0, NULL);
    g_ptr_array_add(tests, test);
    return tk_coverage_take(coverage, account, &test->profile, error);
}

/* Only the runner knows the outcomes, and the tests that ran no code. */
static gboolean collect(gpointer folder, const TkObservation *observation, TkJobResult *result,
                        GError **error) {
    TkSession *session = observation->attempt.session;
    if (!session->options.wants_profiles)
        return TRUE;
    g_autofree char *data_path = data_path_in(folder);
    if (!g_file_test(data_path, G_FILE_TEST_EXISTS))
        return tk_fail(error, "no tests were recorded: pytest-cov wrote no data; is it turned off, "
                              "as by --no-cov?");
    TK_SESSION_LOCK(session);
    g_autoptr(TkCoverage) coverage = tk_coverage_new(session->covered_files);
    if (!tk_coveragepy_read(coverage, data_path, error))
        return FALSE;
    tk_job_result_set_tests(result, tk_tests_new());
    result->has_boundaries = TRUE;
    for (guint account = 0; account < coverage->accounts->len; account++) {
        if (!add_test(coverage, account, result->tests, error))
            return FALSE;
    }
    return TRUE;
}

static char *explain_empty(const TkEmptyRecording *recording) {
    if (tk_empty_recording_file(recording, TK_SOURCE_EXCLUDED))
        return NULL;
    return g_strdup("coverage.py saw them run no code but their own; if the package is installed, "
                    "or coverage.py's source, include or omit hide it, name it with pytest's "
                    "--cov=NAME");
}

const TkBackend tk_python_backend = {
    .name = "python",
    .languages = (const TkLanguage *const[]){&tk_python_language, NULL},
    .paths = {.test_files = (const char *const[]){"conftest.py", NULL}},
    .prepare = prepare,
    .collect = collect,
    .release = (GDestroyNotify)tk_folder_unref,
    .explain_empty = explain_empty,
};
