#include "record/empty_recording.h"

#include "record/go.h"
#include "record/pytest.h"
#include "suite/error.h"

static gboolean explain_empty_binary_recording(const TkEmptyRecording *recording, GError **error) {
    for (guint index = 0; index < recording->tests->len; index++) {
        const TkTest *test = recording->tests->pdata[index];
        if (test->partial_reason)
            return tk_fail(error, "no tests were recorded: %s: %s", test->name,
                           test->partial_reason);
    }
    if (recording->summary->outcomes[TK_OUTCOME_PASSED] == 0)
        return tk_fail(error, "no tests were recorded: can the commands be run?");
    return tk_fail(error,
                   "no tests were recorded: only the shell and the C library ran, which give "
                   "no features unless --include names them");
}

/* That of the first test; it has no command if there is none. */
static TkLaunch first_launch(const TkEmptyRecording *recording) {
    const GPtrArray *tests = recording->tests;
    return tests->len > 0 ? ((const TkTest *)tests->pdata[0])->launch : (TkLaunch){0};
}

static gboolean runs_java(const TkEmptyRecording *recording) {
    static const char *const programs[] = {"java", "mvn", "mvnw", "gradle", "gradlew", "ant", NULL};
    GStrv command = first_launch(recording).command;
    g_autofree char *program = g_path_get_basename(command ? command[0] : "");
    return !recording->options->is_binary && g_strv_contains(programs, program);
}

static gboolean explain_empty_java_recording(const TkEmptyRecording *recording, GError **error) {
    if (!recording->options->java_agent)
        return tk_fail(error, "no tests were recorded: testkin was built without a JDK: install "
                              "default-jdk-headless, and build it again");
    const char *const *include = recording->options->scope.include;
    if (recording->has_boundaries && include && *include)
        return tk_fail(error, "no tests were recorded: they ran no class that --include matches; "
                              "for Java it takes dotted names, such as org.acme");
    if (recording->has_boundaries)
        return tk_fail(error, "no tests were recorded: they ran no class of the application; if it "
                              "loads from a jar, name its package with --include");
    return tk_fail(error, "no tests were recorded: no JUnit or TestNG test ran; were they skipped, "
                          "or did the build remove JAVA_TOOL_OPTIONS?");
}

gboolean tk_empty_recording_explain(const TkEmptyRecording *recording, GError **error) {
    const TkRecordSummary *summary = recording->summary;
    const char *recorded = summary->files[TK_SOURCE_RECORDED][0];
    const char *excluded = summary->files[TK_SOURCE_EXCLUDED][0];
    const char *test_code = summary->files[TK_SOURCE_TEST_CODE][0];
    gboolean saw_code = recorded || excluded || test_code;
    if (!saw_code && summary->outcomes[TK_OUTCOME_SKIPPED] == summary->test_count)
        return tk_fail(error, "no tests were recorded: every test was skipped");
    if (!excluded && g_strcmp0(first_launch(recording).runner, TK_RUNNER_PYTEST) == 0)
        return tk_fail(error, "no tests were recorded: coverage.py saw them run no code but their "
                              "own; if the package is installed, or coverage.py's source, include "
                              "or omit hide it, name it with pytest's --cov=NAME");
    if (!excluded && g_strcmp0(first_launch(recording).runner, TK_RUNNER_GO) == 0)
        return tk_fail(error, "no tests were recorded: they ran no code of the module that is not "
                              "test code; name more with go's -coverpkg, or with --include");
    if (!saw_code && runs_java(recording))
        return explain_empty_java_recording(recording, error);
    if (!saw_code && recording->options->is_binary)
        return explain_empty_binary_recording(recording, error);
    if (!saw_code)
        return tk_fail(error,
                       "no tests were recorded: %swas the program built with \"testkin cc\"? "
                       "Rebuild it from clean, its C++ too; if it cannot be, use --binary; for "
                       "other languages, see \"testkin import --help\"",
                       summary->outcomes[TK_OUTCOME_PASSED] ? "" : "can the commands be run, and ");
    if (recording->options->functions.tests && !recording->has_boundaries)
        return tk_fail(error,
                       "no tests were recorded: no function that matches --test-function ran; "
                       "does the glob fit their names, and were they built with \"testkin cc\" and "
                       "not inlined (-fno-inline)?");
    if (recorded)
        return tk_fail(error, "no tests were recorded: code from %s ran, but none within a test",
                       recorded);
    if (excluded)
        return tk_fail(error,
                       "no tests were recorded: --include and --exclude leave out all code "
                       "that ran, such as %s",
                       excluded);
    return tk_fail(error,
                   "no tests were recorded: only test code ran, such as %s; build the code "
                   "under test with \"testkin cc\" too, or name it with --include",
                   test_code);
}
