#include "record/attempt.h"

#include "record/strays.h"
#include "suite/error.h"

#include <math.h>

TkSplit tk_attempt_refused(const TkJob *job, TkOutcome outcome, const char *reason) {
    TkSplit split = {.tests = g_ptr_array_new_with_free_func((GDestroyNotify)tk_test_free)};
    TkTest *test = tk_test_new(job->name);
    tk_test_add_run(test, outcome, NAN, reason);
    g_ptr_array_add(split.tests, test);
    return split;
}

static char *find_missing_file(const TkJob *job) {
    for (GStrv file = job->required_files; file && *file; file++) {
        g_autofree char *path = g_canonicalize_filename(*file, job->launch.folder);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return g_strdup_printf("it requires %s, which does not exist", path);
    }
    return NULL;
}

static guint64 stray_activity(const TkAttemptContext *context) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(context->mutex);
    return tk_strays_activity(context->strays);
}

static const char *find_gap(const TkChannel *channel, gboolean is_outlived, gboolean was_served) {
    if (tk_channel_is_damaged(channel))
        return "the program overwrote its own recording";
    if (tk_channel_trouble(channel) & TK_WIRE_TROUBLE_SPACE)
        return "its recording outgrew the memory for it";
    if (is_outlived)
        return "a process that it started was still running at its end";
    return was_served ? "a process that an earlier test left running was at work meanwhile" : NULL;
}

static void remove_unfinished(GPtrArray *tests) {
    for (guint index = tests->len; index-- > 0;) {
        if (tk_test_latest_run(tests->pdata[index])->outcome == TK_OUTCOME_UNKNOWN)
            g_ptr_array_remove_index(tests, index);
    }
}

gboolean tk_attempt(const TkAttemptContext *context, const TkJob *job, TkSplit *split,
                    GError **error) {
    g_autoptr(TkChannel) channel = tk_channel_new(&context->functions, error);
    if (!channel)
        return FALSE;
    TkProcessRequest request = {&job->launch, tk_channel_path(channel),
                                job->timeout > 0 ? job->timeout : context->timeout,
                                context->interrupt, job->echo};
    g_auto(TkProcessResult) result = {0};
    g_autoptr(GError) cause = NULL;
    g_autofree char *missing = find_missing_file(job);
    guint64 activity_before = stray_activity(context);
    if (missing || !tk_process_run(&request, &result, &cause)) {
        *split = tk_attempt_refused(job, TK_OUTCOME_ERROR, missing ? missing : cause->message);
        return TRUE;
    }
    if (tk_channel_trouble(channel) == TK_WIRE_TROUBLE_VERSION && !tk_channel_is_damaged(channel))
        return tk_fail(error, "%s runs code that another version of testkin built: rebuild it",
                       job->name);
    gboolean was_interrupted = result.end == TK_PROCESS_INTERRUPTED;
    gboolean is_outlived = !was_interrupted && tk_strays_outlive(channel);
    gboolean was_served = stray_activity(context) != activity_before;

    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(context->mutex);
    *split = tk_split(&(TkFinishedRun){job, &result, channel, context->catalog, context->is_light});
    const char *gap = find_gap(channel, is_outlived, was_served);
    for (guint index = 0; gap && index < split->tests->len; index++)
        tk_test_mark_partial(split->tests->pdata[index], gap);
    if (is_outlived)
        g_ptr_array_add(context->strays, g_steal_pointer(&channel));
    if (was_interrupted)
        remove_unfinished(split->tests);
    return !was_interrupted;
}
