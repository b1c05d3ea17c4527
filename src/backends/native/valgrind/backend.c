/* Programs as they are, under Valgrind: `record --binary`. Each command is one test.
 *
 * - A call ends a block, and a part that the compiler split off, such as `parse.cold`, is a
 *   function of its own. Profiles cannot be compared with those of `testkin cc`.
 * - A slice is at least 5,000 blocks long, counting those of the C library, and a test has up to
 *   32. The slices of processes that run at once are interleaved, and so may not repeat.
 * - In a function that cannot be decoded, each instruction that ran is a block, and there are no
 *   arcs. `record` names such functions.
 *
 * A fork by a raw system call, or from a stripped static program, counts up to one slice twice. */
#include "backends/backend.h"

#include "backends/native/valgrind/callgrind.h"
#include "backends/native/valgrind/harvest.h"
#include "backends/native/wire/recording.h"
#include "exec/check.h"
#include "record/empty_recording.h"
#include "record/observation.h"
#include "util/output.h"

#include <string.h>

/* What a test's own time limit is stretched by. */
enum {
    SLOWDOWN = 50
};

typedef struct {
    TkSession *session;
    TkBinaries *binaries;
    GPtrArray *orphans; /* of TkCallgrind, for jobs whose processes live on */
} Valgrind;

typedef struct {
    Valgrind *valgrind;
    TkCallgrind *callgrind;
    gboolean has_orphans; /* as the command began */
} Watch;

static gboolean watches_any_command(const TkSessionOptions *options) {
    return options->is_binary;
}

static gpointer start(TkSession *session) {
    Valgrind *valgrind = g_new(Valgrind, 1);
    *valgrind = (Valgrind){session, tk_binaries_new(session->inventory),
                           g_ptr_array_new_with_free_func((GDestroyNotify)tk_callgrind_free)};
    return valgrind;
}

static void stop(gpointer state) {
    Valgrind *valgrind = state;
    g_ptr_array_unref(valgrind->orphans);
    tk_binaries_free(valgrind->binaries);
    g_free(valgrind);
}

/* Callgrind cannot be asked whether a process has been at work, only whether it is there. */
static gboolean has_orphans(const Valgrind *valgrind) {
    TK_SESSION_LOCK(valgrind->session);
    for (guint index = valgrind->orphans->len; index-- > 0;) {
        if (!tk_callgrind_is_outlived(valgrind->orphans->pdata[index]))
            g_ptr_array_remove_index(valgrind->orphans, index);
    }
    return valgrind->orphans->len > 0;
}

static gpointer prepare(gpointer state, TkObservation *observation, GError **error) {
    Valgrind *valgrind = state;
    const TkSessionOptions *options = &valgrind->session->options;
    TkCallgrind *callgrind = tk_callgrind_new(&options->scope, !options->is_light, error);
    if (!callgrind)
        return NULL;
    observation->request.watch = tk_callgrind_attach(callgrind, &observation->launch);
    observation->request.timeout =
        options->timeout > 0 ? options->timeout : observation->attempt.job->timeout * SLOWDOWN;
    tk_launch_set_variable(&observation->launch, TK_WIRE_VARIABLE, NULL);
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){valgrind, callgrind, has_orphans(valgrind)};
    return watch;
}

static void release(gpointer prepared) {
    Watch *watch = prepared;
    g_clear_pointer(&watch->callgrind, tk_callgrind_free);
    g_free(watch);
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

static gboolean collect(gpointer prepared, const TkObservation *observation, TkJobResult *result,
                        G_GNUC_UNUSED GError **error) {
    Watch *watch = prepared;
    Valgrind *valgrind = watch->valgrind;
    if (observation->process.end == TK_PROCESS_INTERRUPTED)
        return TRUE;
    TkTest *test = result->tests->pdata[0];
    tk_callgrind_finish(watch->callgrind);
    add_log_to_failure(&g_array_index(test->runs, TkRun, 0), watch->callgrind);
    if (tk_callgrind_gap(watch->callgrind))
        tk_test_mark_partial(test, tk_callgrind_gap(watch->callgrind));
    if (watch->has_orphans)
        tk_test_mark_partial(test, "a process that an earlier test started was still running");

    TK_SESSION_LOCK(valgrind->session);
    tk_binary_harvest(valgrind->binaries, valgrind->session->inventory,
                      tk_callgrind_trace(watch->callgrind), valgrind->session->options.is_light,
                      test);
    if (observation->process.end != TK_PROCESS_TIMED_OUT &&
        tk_callgrind_is_outlived(watch->callgrind))
        g_ptr_array_add(valgrind->orphans, g_steal_pointer(&watch->callgrind));
    return TRUE;
}

static char *explain_empty(const TkEmptyRecording *recording) {
    if (tk_empty_recording_saw_code(recording))
        return NULL;
    for (guint index = 0; index < recording->tests->len; index++) {
        const TkTest *test = recording->tests->pdata[index];
        if (test->partial_reason)
            return g_strdup_printf("%s: %s", test->name, test->partial_reason);
    }
    if (recording->summary->outcomes[TK_OUTCOME_PASSED] == 0)
        return g_strdup("can the commands be run?");
    return g_strdup(
        "only the shell and the C library ran, which give no features unless --include names them");
}

static const TkCheck checks[] = {
    {"record --binary", "valgrind", "valgrind",
     "\"$0\" record --binary --include true -- /bin/true"},
    {NULL},
};

const TkBackend tk_valgrind_backend = {
    .name = "valgrind",
    .watches_any_command = watches_any_command,
    .start = start,
    .stop = stop,
    .prepare = prepare,
    .collect = collect,
    .release = release,
    .explain_empty = explain_empty,
    .checks = checks,
};
