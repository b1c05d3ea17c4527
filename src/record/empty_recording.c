#include "record/empty_recording.h"

#include "util/error.h"

TkLaunch tk_empty_recording_launch(const TkEmptyRecording *recording) {
    const GPtrArray *tests = recording->tests;
    return tests->len > 0 ? ((const TkTest *)tests->pdata[0])->launch : (TkLaunch){0};
}

const char *tk_empty_recording_file(const TkEmptyRecording *recording, TkSourceKind kind) {
    return recording->summary->files[kind][0];
}

gboolean tk_empty_recording_saw_code(const TkEmptyRecording *recording) {
    return tk_empty_recording_file(recording, TK_SOURCE_RECORDED) ||
           tk_empty_recording_file(recording, TK_SOURCE_EXCLUDED) ||
           tk_empty_recording_file(recording, TK_SOURCE_TEST_CODE);
}

/* The last that has an answer counts, since the first also speaks for commands that it does not
 * know. */
static char *ask_backends(const TkEmptyRecording *recording) {
    TkLaunch launch = tk_empty_recording_launch(recording);
    char *cause = NULL;
    for (const TkBackend *const *backend = tk_backends; *backend; backend++) {
        char *own = (*backend)->explain_empty &&
                            tk_backend_watches(*backend, tk_runner_of(&launch), recording->options)
                        ? (*backend)->explain_empty(recording)
                        : NULL;
        if (own) {
            g_free(cause);
            cause = own;
        }
    }
    return cause;
}

static char *find_cause(const TkEmptyRecording *recording) {
    const TkRecordSummary *summary = recording->summary;
    if (!tk_empty_recording_saw_code(recording) &&
        summary->outcomes[TK_OUTCOME_SKIPPED] == summary->test_count)
        return g_strdup("every test was skipped");
    char *cause = ask_backends(recording);
    if (cause)
        return cause;
    const char *recorded = tk_empty_recording_file(recording, TK_SOURCE_RECORDED);
    const char *excluded = tk_empty_recording_file(recording, TK_SOURCE_EXCLUDED);
    if (recorded)
        return g_strdup_printf("code from %s ran, but none within a test", recorded);
    if (excluded)
        return g_strdup_printf("--include and --exclude leave out all code that ran, such as %s",
                               excluded);
    return g_strdup_printf("only test code ran, such as %s; build the code under test with "
                           "\"testkin cc\" too, or name it with --include",
                           tk_empty_recording_file(recording, TK_SOURCE_TEST_CODE));
}

gboolean tk_empty_recording_explain(const TkEmptyRecording *recording, GError **error) {
    g_autofree char *cause = find_cause(recording);
    return tk_fail(error, "no tests were recorded: %s", cause);
}
