#include "record/attempt.h"

#include "record/binary_harvest.h"
#include "record/callgrind.h"
#include "record/java.h"
#include "record/output.h"
#include "record/pytest.h"
#include "record/strays.h"
#include "suite/error.h"

#include <string.h>

/* What a test's own time limit is stretched by. */
enum {
    VALGRIND_SLOWDOWN = 50
};

static TkSplit split_of_one(TkTest *test) {
    TkSplit split = {.tests = tk_tests_new()};
    g_ptr_array_add(split.tests, test);
    return split;
}

TkSplit tk_attempt_refused(const TkJob *job, TkOutcome outcome, const char *reason) {
    return split_of_one(tk_job_as_test(job, outcome, reason));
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

static gboolean attempt_probed(const TkAttemptContext *context, const TkJob *job,
                               TkProcessRequest request, TkSplit *split, GError **error) {
    g_autoptr(TkChannel) channel = tk_channel_new(&context->functions, error);
    g_autoptr(TkJava) java = channel && context->java_agent
                                 ? tk_java_new(context->java_agent, context->has_calls,
                                               context->inventory->scope, &job->launch, error)
                                 : NULL;
    if (!channel || *error)
        return FALSE;
    if (java)
        request.launch = tk_java_launch(java);
    request.recording_path = tk_channel_path(channel);
    g_auto(TkProcessResult) result = {0};
    g_autoptr(GError) cause = NULL;
    guint64 activity_before = stray_activity(context);
    if (!tk_process_run(&request, &result, &cause)) {
        *split = tk_attempt_refused(job, TK_OUTCOME_ERROR, cause->message);
        return TRUE;
    }
    if (tk_channel_trouble(channel) == TK_WIRE_TROUBLE_VERSION && !tk_channel_is_damaged(channel))
        return tk_fail(error, "%s runs code that another version of testkin built: rebuild it",
                       job->name);
    gboolean was_interrupted = result.end == TK_PROCESS_INTERRUPTED;
    gboolean is_outlived = !was_interrupted && tk_strays_outlive(channel);
    gboolean was_served = stray_activity(context) != activity_before;

    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(context->mutex);
    TkFinishedRun run = {job, &result, channel, context->catalog, context->is_light};
    *split = tk_split(&run);
    if (java)
        tk_java_split(java, &run, split);
    const char *gap = find_gap(channel, is_outlived, was_served);
    for (guint index = 0; gap && index < split->tests->len; index++)
        tk_test_mark_partial(split->tests->pdata[index], gap);
    if (is_outlived)
        g_ptr_array_add(context->strays, g_steal_pointer(&channel));
    if (was_interrupted)
        remove_unfinished(split->tests);
    return !was_interrupted;
}

/* Callgrind cannot be asked whether a process has been at work, only whether it is there. */
static gboolean has_binary_strays(const TkAttemptContext *context) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(context->mutex);
    for (guint index = context->strays->len; index-- > 0;) {
        if (!tk_callgrind_is_outlived(context->strays->pdata[index]))
            g_ptr_array_remove_index(context->strays, index);
    }
    return context->strays->len > 0;
}

/* Valgrind may be the cause, as when it meets an instruction that it does not know. */
static void add_log_to_failure(TkRun *run, const TkCallgrind *callgrind) {
    if (!run->message)
        return;
    g_autofree char *log = tk_callgrind_log(callgrind);
    g_autofree char *tail = tk_output_tail(log, strlen(log));
    g_autofree char *own = run->message;
    int cause = (int)strcspn(own, "\n");
    const char *gap = tk_callgrind_gap(callgrind);
    run->message =
        g_strchomp(g_strdup_printf("%.*s under Valgrind%s%s%s\n%s", cause, own, gap ? ", and " : "",
                                   gap ? gap : "", own + cause, tail));
}

static gboolean attempt_binary(const TkAttemptContext *context, const TkJob *job,
                               TkProcessRequest request, TkSplit *split, GError **error) {
    g_autoptr(TkCallgrind) callgrind =
        tk_callgrind_new(context->inventory->scope, !context->is_light, error);
    if (!callgrind)
        return FALSE;
    g_auto(TkProcessResult) result = {0};
    g_autoptr(GError) cause = NULL;
    if (job->timeout > 0)
        request.timeout =
            context->timeout > 0 ? context->timeout : job->timeout * VALGRIND_SLOWDOWN;
    gboolean has_strays = has_binary_strays(context);
    if (!tk_callgrind_run(callgrind, request, &result, &cause)) {
        *split = tk_attempt_refused(job, TK_OUTCOME_ERROR, cause->message);
        return TRUE;
    }
    if (result.end == TK_PROCESS_INTERRUPTED)
        return FALSE;
    TkTest *test = tk_test_new(job->name);
    *split = split_of_one(test);
    tk_split_judge_whole(job, &result, test);
    add_log_to_failure(&g_array_index(test->runs, TkRun, 0), callgrind);
    if (tk_callgrind_gap(callgrind))
        tk_test_mark_partial(test, tk_callgrind_gap(callgrind));
    if (has_strays)
        tk_test_mark_partial(test, "a process that an earlier test started was still running");

    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(context->mutex);
    tk_binary_harvest(context->binaries, context->inventory, tk_callgrind_trace(callgrind),
                      context->is_light, test);
    if (result.end != TK_PROCESS_TIMED_OUT && tk_callgrind_is_outlived(callgrind))
        g_ptr_array_add(context->strays, g_steal_pointer(&callgrind));
    return TRUE;
}

gboolean tk_attempt(const TkAttemptContext *context, const TkJob *job, TkSplit *split,
                    GError **error) {
    g_autofree char *missing = find_missing_file(job);
    if (missing) {
        *split = tk_attempt_refused(job, TK_OUTCOME_ERROR, missing);
        return TRUE;
    }
    TkProcessRequest request = {&job->launch, NULL,
                                job->timeout > 0 ? job->timeout : context->timeout,
                                context->interrupt, job->echo};
    if (g_str_equal(job->launch.runner, TK_RUNNER_PYTEST))
        return tk_attempt_pytest(context, job, request, split, error);
    if (job->program.command)
        return tk_attempt_go(context, job, request, split, error);
    return (context->binaries ? attempt_binary : attempt_probed)(context, job, request, split,
                                                                 error);
}
