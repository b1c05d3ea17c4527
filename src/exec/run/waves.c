#include "exec/run/waves.h"

#include "util/error.h"
#include "util/strings.h"

enum {
    FIRST_WAVE_DIVISOR = 20,
    WAVE_GROWTH = 3,
    /* Bytes of selectors. A runner may take them, partly twice, in one argument, which Linux limits
     * to 128 kB. */
    LONGEST_WAVE = 50000,
    SELECTOR_OVERHEAD = 5,
};

typedef struct {
    TkRunState *state;
    const TkSubsets *subsets;
    gpointer runner_state;
} Waves;

/* The least that the runner can run, such as a method with all its invocations. */
typedef struct {
    TkUnit unit;
    char *selector;
} Part;

static void free_part(gpointer data) {
    Part *part = data;
    tk_unit_clear(&part->unit);
    g_free(part->selector);
    g_free(part);
}

static GPtrArray *find_parts(const Waves *waves, const TkUnit *whole) {
    GPtrArray *parts = g_ptr_array_new_with_free_func(free_part);
    g_autoptr(GHashTable) by_selector = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < whole->tests->len; index++) {
        guint test = g_array_index(whole->tests, guint, index);
        g_autofree char *selector = waves->subsets->selector_of(
            waves->runner_state, tk_suite_test(waves->state->suite, test));
        if (!selector)
            continue;
        Part *part = g_hash_table_lookup(by_selector, selector);
        if (!part) {
            part = g_new(Part, 1);
            *part = (Part){{whole->job, g_array_new(FALSE, FALSE, sizeof(guint))},
                           g_steal_pointer(&selector)};
            g_ptr_array_add(parts, part);
            g_hash_table_insert(by_selector, part->selector, part);
        }
        g_array_append_val(part->unit.tests, test);
    }
    return parts;
}

/* Returns its selectors. Deferred parts never share a wave with others. */
static GPtrArray *take_wave(const Waves *waves, GQueue *waiting, guint size,
                            gboolean *is_deferred) {
    GPtrArray *wave = g_ptr_array_new();
    for (gsize length = 0; waiting->length > 0 && length < LONGEST_WAVE;) {
        Part *part = g_queue_peek_head(waiting);
        if (wave->len > 0 && !*is_deferred && (part->unit.deferral || wave->len == size))
            break;
        g_queue_pop_head(waiting);
        TkTurn turn = tk_run_state_decide(waves->state, &part->unit);
        if (turn == TK_TURN_LATER)
            g_queue_push_tail(waiting, part);
        if (turn != TK_TURN_RUN)
            continue;
        if (wave->len == 0)
            *is_deferred = part->unit.deferral != NULL;
        g_ptr_array_add(wave, part->selector);
        length += waves->subsets->takes_any_number ? 0 : strlen(part->selector) + SELECTOR_OVERHEAD;
    }
    return wave;
}

static gboolean run_wave(const Waves *waves, GPtrArray *selectors, const char *note) {
    if (selectors->len == 0)
        return TRUE;
    g_ptr_array_add(selectors, NULL);
    GError *error = NULL;
    g_autoptr(TkJob) job =
        waves->subsets->job_for(waves->runner_state, (const char **)selectors->pdata, &error);
    if (!job)
        tk_run_state_fail(waves->state, error);
    return job && tk_run_state_run(waves->state, job, note, &(gboolean){FALSE});
}

static gboolean run_missed_parts(const Waves *waves, const GPtrArray *parts) {
    g_autoptr(GPtrArray) selectors = tk_strings_new();
    gsize length = 0;
    for (guint index = 0; index < parts->len && length < LONGEST_WAVE; index++) {
        const GArray *tests = ((const Part *)parts->pdata[index])->unit.tests;
        const TkTest *test = tk_suite_test(waves->state->suite, g_array_index(tests, guint, 0));
        g_autofree char *setup = NULL;
        g_autofree char *wider = waves->subsets->fallback_of(waves->runner_state, test, &setup);
        if (tk_run_state_result(waves->state, test->name) ||
            tk_run_state_result(waves->state, setup) ||
            g_ptr_array_find_with_equal_func(selectors, wider, g_str_equal, NULL))
            continue;
        length += strlen(wider);
        g_ptr_array_add(selectors, g_steal_pointer(&wider));
    }
    return run_wave(waves, selectors, NULL);
}

/* Old versions of a runner cannot leave tests out, and then the whole command must run. */
static gboolean run_unknown_tests(const Waves *waves, const TkUnit *whole) {
    TkRunState *state = waves->state;
    TkUnit others = {whole->job, g_array_new(FALSE, FALSE, sizeof(guint)),
                     .is_for_new_tests = TRUE};
    TkTurn turn = tk_run_state_decide(state, &others);
    tk_unit_clear(&others);
    if (turn == TK_TURN_SKIPPED)
        return TRUE;
    g_autoptr(TkJob) job = waves->subsets->job_for_others(waves->runner_state, state->suite, NULL);
    gboolean has_worked = FALSE;
    return (!job || tk_run_state_try(state, job, &has_worked)) &&
           (has_worked || tk_run_state_run(state, whole->job, NULL, &(gboolean){FALSE}));
}

static gboolean run_known_tests(const Waves *waves, const TkUnit *whole) {
    TkRunState *state = waves->state;
    g_autoptr(GPtrArray) parts = find_parts(waves, whole);
    g_autoptr(GQueue) waiting = g_queue_new();
    for (guint index = 0; index < parts->len; index++)
        g_queue_push_tail(waiting, parts->pdata[index]);
    for (guint size = parts->len / FIRST_WAVE_DIVISOR + 1; waiting->length > 0;
         size = MIN(size * WAVE_GROWTH, parts->len)) {
        gboolean is_deferred = FALSE;
        g_autoptr(GPtrArray) wave = take_wave(waves, waiting, size, &is_deferred);
        if (!run_wave(waves, wave, is_deferred ? "deferred: like a test that failed" : NULL))
            return FALSE;
        const TkTest *build = tk_run_state_result(state, whole->job->name);
        if (build && tk_test_has_ever_failed(build) && !waves->subsets->job_alone) {
            tk_run_state_hold_back(state, whole, "the build failed");
            return TRUE;
        }
    }
    if ((waves->subsets->fallback_of && !run_missed_parts(waves, parts)) ||
        (waves->subsets->job_for_others && !run_unknown_tests(waves, whole)))
        return FALSE;
    tk_run_state_hold_back(state, whole,
                           "its runner did not run it: it is gone, or its set-up failed");
    return TRUE;
}

gboolean tk_runs_in_waves(const TkJob *job) {
    const TkRunner *runner = tk_job_runner(job);
    return runner && runner->subsets &&
           (!runner->subsets->applies || runner->subsets->applies(job));
}

gboolean tk_run_waves(TkRunState *state, const TkUnit *whole) {
    const TkSubsets *subsets = tk_job_runner(whole->job)->subsets;
    GError *error = NULL;
    g_autoptr(GPtrArray) unknown = tk_strings_new();
    Waves waves = {state, subsets, subsets->open(whole->job, state->suite, unknown, &error)};
    /* A program that cannot list its tests has its own way to fail. */
    if (!waves.runner_state && subsets->job_alone && !tk_error_is(error, TK_ERROR_INTERRUPTED)) {
        g_clear_error(&error);
        return tk_run_state_run(state, whole->job, NULL, &(gboolean){FALSE});
    }
    if (!waves.runner_state) {
        tk_run_state_fail(state, error);
        return FALSE;
    }
    if (subsets->caveat)
        state->observer->news(subsets->caveat, &whole->job->name, 1);
    state->observer->news("not in the store, and so run first", (char **)unknown->pdata,
                          unknown->len);
    gboolean goes_on = run_wave(&waves, unknown, NULL) && run_known_tests(&waves, whole);
    subsets->close(waves.runner_state);
    return goes_on;
}
