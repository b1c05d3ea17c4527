#include "backends/native/mutation/bench.h"

#include "backends/native/mutation/judge.h"
#include "util/error.h"
#include "util/hash.h"
#include "util/output.h"

enum {
    /* Controls are repeated to find a test that fails by chance, as far as they are quick. */
    FEWEST_CONTROLS = 2,
    CONTROLS_BESIDE_FORKS = 2,
    MOST_CONTROLS = 16,
    MUTANTS_BETWEEN_CONTROLS = 50,
    /* Output may hold the time of day. So one that has changed needs a control as recent as this.
     */
    FRESH_MICROSECONDS = 50 * 1000,
};

#define STEP_TOLERANCE 0.02
#define MORE_SECONDS 2.0
#define SECONDS_FOR_CONTROLS 0.3

typedef enum {
    WAY_WHOLE,
    WAY_FORKED,
    WAY_COUNT,
} Way;

/* What the runs of one way do without a mutant. */
typedef struct {
    guint count;
    gint64 steps;
    double seconds;
    guint64 behaviour;
    guint64 digest;
    _Atomic gboolean has_unsteady_output;
} Norm;

struct TkControls {
    TkWireSubject *subject;
    gboolean have_run;
    Norm norms[WAY_COUNT];
    guint64 peak_bytes;
    gboolean can_fork;
    _Atomic gboolean varies;
    /* The rest of a command sees only the output and status of its program, so it need not run
     * again for the same ones. */
    GMutex mutex;
    GHashTable *verdicts; /* TkMutantStatus by behaviour */
};

struct TkNativeBench {
    TkBenchSetup setup;
    TkControls *controls;
    TkStation *stations[WAY_COUNT];
    GArray *no_patches;
    guint mutants_tried;
    gint64 latest_controls[WAY_COUNT];
};

TkControls *tk_controls_new(TkWireSubject *subject) {
    TkControls *controls = g_new0(TkControls, 1);
    controls->subject = subject;
    g_mutex_init(&controls->mutex);
    controls->verdicts = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return controls;
}

void tk_controls_free(TkControls *controls) {
    g_free(controls->subject);
    g_mutex_clear(&controls->mutex);
    g_hash_table_unref(controls->verdicts);
    g_free(controls);
}

static TkBounds bounds_of_mutant(const TkControls *controls, Way way) {
    const Norm *norm = &controls->norms[way];
    return tk_bounds_of_mutant(norm->steps, norm->seconds, controls->peak_bytes, MORE_SECONDS);
}

static gboolean run(TkNativeBench *bench, Way way, const GArray *patches, TkStationRun *result,
                    GError **error) {
    const TkControls *controls = bench->controls;
    if (!bench->stations[way])
        bench->stations[way] = tk_station_new(&bench->setup, controls->subject, error);
    if (!bench->stations[way])
        return FALSE;
    TkBounds bounds = patches->len > 0 ? bounds_of_mutant(controls, way)
                                       : tk_bounds_of_control(bench->setup.test);
    if (way == WAY_WHOLE)
        return tk_station_run(bench->stations[way], patches, bounds, result, error);
    TkBounds start = bounds_of_mutant(controls, WAY_WHOLE);
    bounds.seconds = MIN(bounds.seconds, start.seconds);
    return tk_station_fork(bench->stations[way], patches, bounds, start, result, error);
}

static guint64 behaviour_of(const TkStationRun *result) {
    const guint64 parts[] = {result->process.end, result->process.status, result->report.outcome,
                             result->report.has_begun};
    guint64 hash = result->output_hash;
    for (gsize index = 0; index < G_N_ELEMENTS(parts); index++)
        hash = tk_hash_join(hash, parts[index]);
    return hash;
}

static gboolean can_judge(const TkStationRun *result) {
    return result->is_whole || result->report.outcome || result->has_hit_bound;
}

static TkMutantStatus judge(const TkNativeBench *bench, const TkStationRun *result, char **cause) {
    return tk_judge_run(bench->setup.job, bench->controls->subject, result, cause);
}

static void note_control(TkNativeBench *bench, Way way, const TkStationRun *result) {
    TkControls *controls = bench->controls;
    Norm *norm = &controls->norms[way];
    guint64 digest = tk_output_digest(result->process.output);
    bench->latest_controls[way] = g_get_monotonic_time();
    if (norm->count > 0) {
        norm->has_unsteady_output |= digest != norm->digest;
        controls->varies |= result->steps != norm->steps;
    }
    if (controls->have_run)
        return;
    norm->seconds =
        norm->count++ > 0 ? MIN(norm->seconds, result->process.seconds) : result->process.seconds;
    norm->steps = MAX(norm->steps, result->steps);
    norm->behaviour = behaviour_of(result);
    norm->digest = digest;
    controls->peak_bytes = MAX(controls->peak_bytes, result->peak_bytes);
}

static gboolean run_whole_control(TkNativeBench *bench, TkStationRun *result, GError **error) {
    g_autofree char *cause = NULL;
    if (!run(bench, WAY_WHOLE, bench->no_patches, result, error))
        return FALSE;
    if (judge(bench, result, &cause) == TK_MUTANT_SURVIVED)
        return TRUE;
    return tk_fail_with(error, TK_ERROR_COMMAND_FAILED, "%s without any mutant (%s)",
                        bench->controls->norms[WAY_WHOLE].count > 0
                            ? "it sometimes fails"
                            : "alone and confined, it does not pass",
                        cause);
}

/* Where a forked one is in doubt, the whole command decides. */
static gboolean run_control(TkNativeBench *bench, Way way, GError **error) {
    TkStationRun result;
    if (way == WAY_FORKED) {
        if (!run(bench, way, bench->no_patches, &result, error))
            return FALSE;
        if (result.is_known && can_judge(&result) &&
            judge(bench, &result, NULL) != TK_MUTANT_SURVIVED)
            return tk_fail_with(error, TK_ERROR_COMMAND_FAILED,
                                "it sometimes fails without any mutant");
        if (result.is_known)
            note_control(bench, way, &result);
        if (result.is_known &&
            (can_judge(&result) || behaviour_of(&result) == bench->controls->norms[way].behaviour))
            return TRUE;
    }
    if (!run_whole_control(bench, &result, error))
        return FALSE;
    note_control(bench, WAY_WHOLE, &result);
    return TRUE;
}

/* Frameworks differ in what a test function returns when it has passed. */
static gboolean run_first_control(TkNativeBench *bench, TkStationRun *result, GError **error) {
    TkWireSubject *subject = bench->controls->subject;
    g_autoptr(GError) cause = NULL;
    subject->skipped_result = 0;
    if (run_whole_control(bench, result, &cause))
        return TRUE;
    subject->skipped_result = 1;
    return (subject->role == TK_WIRE_TEST_FUNCTION && tk_error_is(cause, TK_ERROR_COMMAND_FAILED) &&
            run_whole_control(bench, result, NULL)) ||
           tk_fail_from(error, &cause);
}

/* A test that passes by doing less, as for want of a network, would seem to kill nothing. */
static gboolean check_functions(const TkStationRun *result, const GPtrArray *functions,
                                GError **error) {
    for (guint index = 0; index < functions->len; index++) {
        const TkFunction *function = functions->pdata[index];
        if (!result->has_run[function->code_hash % TK_WIRE_FUNCTION_BUCKETS])
            return tk_fail_with(error, TK_ERROR_COMMAND_FAILED,
                                "alone and confined, it no longer runs %s", function->name);
    }
    return TRUE;
}

static gboolean repeat_controls(TkNativeBench *bench, Way way, guint most, GError **error) {
    const Norm *norm = &bench->controls->norms[way];
    for (guint count = norm->count;
         count < most && (count < FEWEST_CONTROLS || count * norm->seconds < SECONDS_FOR_CONTROLS);
         count++) {
        if (!run_control(bench, way, error))
            return FALSE;
    }
    return TRUE;
}

/* Not exactly, since a program may look at its process's number, or at the files that it maps. */
static gboolean took_same_steps(gint64 first, gint64 second) {
    return ABS((double)first - (double)second) <= STEP_TOLERANCE * (double)second;
}

/* A child must do what the command's own process does. */
static gboolean try_to_fork(TkNativeBench *bench, GError **error) {
    TkControls *controls = bench->controls;
    TkStationRun result;
    /* Most tests that can be forked never need the other again. */
    bench->stations[WAY_FORKED] = g_steal_pointer(&bench->stations[WAY_WHOLE]);
    if (!run(bench, WAY_FORKED, bench->no_patches, &result, error))
        return FALSE;
    controls->can_fork =
        result.is_known && result.report.has_begun &&
        (controls->varies || took_same_steps(result.steps, controls->norms[WAY_WHOLE].steps)) &&
        (!can_judge(&result) || judge(bench, &result, NULL) == TK_MUTANT_SURVIVED);
    if (controls->can_fork)
        note_control(bench, WAY_FORKED, &result);
    else
        g_clear_pointer(&bench->stations[WAY_FORKED], tk_station_free);
    return TRUE;
}

static gboolean run_controls(TkNativeBench *bench, const GPtrArray *functions, GError **error) {
    TkControls *controls = bench->controls;
    TkStationRun first;
    if (!run_first_control(bench, &first, error) || !check_functions(&first, functions, error))
        return FALSE;
    /* From now on a function's set-ups are known as its own. */
    if (controls->subject->role != TK_WIRE_TEST_FUNCTION)
        note_control(bench, WAY_WHOLE, &first);
    controls->subject->place = first.report.place;
    if (!repeat_controls(bench, WAY_WHOLE, CONTROLS_BESIDE_FORKS, error) ||
        (first.report.processes == 1 && !try_to_fork(bench, error)) ||
        !repeat_controls(bench, controls->can_fork ? WAY_FORKED : WAY_WHOLE, MOST_CONTROLS, error))
        return FALSE;
    controls->have_run = TRUE;
    return TRUE;
}

TkNativeBench *tk_native_bench_open(const TkBenchSetup *setup, TkControls *controls,
                                    const GPtrArray *functions, GError **error) {
    TkNativeBench *bench = g_new(TkNativeBench, 1);
    *bench = (TkNativeBench){*setup, controls,
                             .no_patches = g_array_new(FALSE, FALSE, sizeof(TkWirePatch))};
    if (!controls->have_run && !run_controls(bench, functions, error))
        g_clear_pointer(&bench, tk_native_bench_close);
    return bench;
}

void tk_native_bench_close(TkNativeBench *bench) {
    for (Way way = 0; way < WAY_COUNT; way++)
        g_clear_pointer(&bench->stations[way], tk_station_free);
    g_array_unref(bench->no_patches);
    g_free(bench);
}

static gboolean conclude(TkNativeBench *bench, Way way, const TkStationRun *result,
                         TkMutantStatus *status, GError **error) {
    const Norm *norm = &bench->controls->norms[way];
    *status = result->report.patches_made > 0 ? judge(bench, result, NULL) : TK_MUTANT_NOT_RUN;
    if (*status != TK_MUTANT_SURVIVED || norm->has_unsteady_output ||
        tk_output_digest(result->process.output) == norm->digest)
        return TRUE;
    if (g_get_monotonic_time() - bench->latest_controls[way] > FRESH_MICROSECONDS &&
        !run_control(bench, way, error))
        return FALSE;
    *status = norm->has_unsteady_output ? TK_MUTANT_SURVIVED : TK_MUTANT_CHANGED_OUTPUT;
    return TRUE;
}

static TkMutantStatus recall(TkControls *controls, guint64 behaviour) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&controls->mutex);
    return GPOINTER_TO_UINT(g_hash_table_lookup(controls->verdicts, &behaviour));
}

static void remember(TkControls *controls, guint64 behaviour, TkMutantStatus status) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&controls->mutex);
    g_hash_table_insert(controls->verdicts, g_memdup2(&behaviour, sizeof behaviour),
                        GUINT_TO_POINTER(status));
}

gboolean tk_native_bench_try(TkNativeBench *bench, const GArray *patches, TkMutantStatus *status,
                             GError **error) {
    TkControls *controls = bench->controls;
    if (++bench->mutants_tried % MUTANTS_BETWEEN_CONTROLS == 0 &&
        !run_control(bench, controls->can_fork ? WAY_FORKED : WAY_WHOLE, error))
        return FALSE;
    TkStationRun child = {0};
    if (controls->can_fork && !run(bench, WAY_FORKED, patches, &child, error))
        return FALSE;
    guint64 behaviour = behaviour_of(&child);
    if (child.is_known && child.report.patches_made > 0) {
        gboolean is_as_ever =
            behaviour == controls->norms[WAY_FORKED].behaviour && !child.has_hit_bound;
        if (!is_as_ever && can_judge(&child))
            return conclude(bench, WAY_FORKED, &child, status, error);
        *status = is_as_ever ? TK_MUTANT_SURVIVED : recall(controls, behaviour);
        if (*status != TK_MUTANT_UNTRIED)
            return TRUE;
    }
    TkStationRun whole;
    if (!run(bench, WAY_WHOLE, patches, &whole, error) ||
        !conclude(bench, WAY_WHOLE, &whole, status, error))
        return FALSE;
    /* A mutant that reads stray memory may have done something else this time. */
    if (child.is_known && whole.report.processes == 1 &&
        took_same_steps(whole.steps, child.steps) && !whole.has_hit_bound && !controls->varies)
        remember(controls, behaviour, *status);
    return TRUE;
}

gboolean tk_native_bench_varies(const TkNativeBench *bench) {
    return bench->controls->varies;
}
