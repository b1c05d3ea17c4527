#include "exec/run/state.h"

#include <math.h>

void tk_unit_clear(TkUnit *unit) {
    g_array_unref(unit->tests);
    g_free(unit->deferral);
}

TkRunState *tk_run_state_new(const TkOrderer *orderer, TkFailurePolicy policy, double likeness,
                             TkSession *session, const TkRunObserver *observer) {
    TkRunState *state = g_new(TkRunState, 1);
    *state = (TkRunState){
        observer,
        orderer->suite,
        policy,
        session,
        .may_have_new_tests = !orderer->impact || orderer->impact->adds_tests,
        .namesakes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
        .lookalikes = tk_lookalikes_new(orderer, likeness),
        .results = tk_tests_new(),
        .ran = g_ptr_array_new(),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .notes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
    g_mutex_init(&state->mutex);
    return state;
}

void tk_run_state_free(TkRunState *state) {
    g_mutex_clear(&state->mutex);
    g_hash_table_unref(state->namesakes);
    tk_lookalikes_free(state->lookalikes);
    g_hash_table_unref(state->by_name);
    g_hash_table_unref(state->notes);
    g_ptr_array_unref(state->ran);
    g_ptr_array_unref(state->results);
    g_clear_error(&state->error);
    g_free(state);
}

/* Takes `test`. */
static void add_result(TkRunState *state, TkTest *test, const char *note) {
    g_ptr_array_add(state->results, test);
    g_hash_table_insert(state->by_name, test->name, test);
    g_hash_table_insert(state->notes, test->name, g_strdup(note ? note : ""));
    state->observer->progress(MIN(state->results->len, state->expected), state->expected);
}

void tk_run_state_hold_back(TkRunState *state, const TkUnit *unit, const char *reason) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&state->mutex);
    for (guint index = 0; index < MAX(unit->tests->len, !unit->is_for_new_tests); index++) {
        const char *name =
            unit->tests->len > 0
                ? tk_suite_test(state->suite, g_array_index(unit->tests, guint, index))->name
                : unit->job->name;
        if (g_hash_table_contains(state->notes, name))
            continue;
        TkTest *test = tk_test_new(name);
        tk_test_add_run(test, TK_OUTCOME_SKIPPED, NAN, reason);
        add_result(state, test, NULL);
    }
}

/* NULL if it should run now. All tests of a command must be like failed ones. */
static char *find_objection(TkRunState *state, const TkUnit *unit) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&state->mutex);
    if (!state->first_failure || unit->job->is_fixture || unit->deferral ||
        state->policy == TK_ON_FAILURE_CONTINUE)
        return NULL;
    if (state->policy == TK_ON_FAILURE_STOP)
        return g_strdup_printf("the run stopped after %s failed", state->first_failure->name);
    TkLikeness least = {0};
    for (guint index = 0; index < unit->tests->len; index++) {
        TkLikeness own =
            tk_lookalikes_find(state->lookalikes, g_array_index(unit->tests, guint, index));
        least = index == 0 || own.likeness < least.likeness ? own : least;
    }
    return least.likeness > 0
               ? g_strdup_printf("%.0f%% like %s, which failed", floor(100 * least.likeness),
                                 tk_suite_test(state->suite, least.failure)->name)
               : NULL;
}

TkTurn tk_run_state_decide(TkRunState *state, TkUnit *unit) {
    g_autofree char *objection = find_objection(state, unit);
    if (!objection)
        return TK_TURN_RUN;
    if (state->policy == TK_ON_FAILURE_DEFER) {
        unit->deferral = g_strconcat("deferred: ", objection, NULL);
        return TK_TURN_LATER;
    }
    tk_run_state_hold_back(state, unit, objection);
    return TK_TURN_SKIPPED;
}

static void note_failure(TkRunState *state, const TkTest *test) {
    state->observer->failure(test);
    state->first_failure = state->first_failure ? state->first_failure : test;
    guint number = 0;
    if ((state->policy == TK_ON_FAILURE_DEFER || state->policy == TK_ON_FAILURE_SKIP) &&
        tk_suite_find(state->suite, test->name, &number))
        tk_lookalikes_add_failure(state->lookalikes, number);
}

static void use_stored_name(const TkRunState *state, const TkJob *job, TkTest *test) {
    GHashTable *namesakes = g_hash_table_lookup(state->namesakes, job);
    const TkTest *stored = namesakes ? g_hash_table_lookup(namesakes, test->name) : NULL;
    if (stored) {
        g_free(test->name);
        test->name = g_strdup(stored->name);
    }
}

static void take_results(TkRunState *state, const TkJob *job, const TkJobResult *result,
                         const char *note, gboolean *has_failed) {
    GPtrArray *tests = result->tests;
    const TkTest *earlier = tk_run_state_result(state, job->name);
    if (result->unexplained_failure && !(earlier && tk_test_has_ever_failed(earlier)))
        g_ptr_array_add(tests, tk_job_as_test(job, TK_OUTCOME_ERROR, result->unexplained_failure));
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&state->mutex);
    g_ptr_array_set_free_func(tests, NULL);
    for (guint index = 0; index < tests->len; index++) {
        g_autoptr(TkTest) test = tests->pdata[index];
        use_stored_name(state, job, test);
        gboolean is_failure = tk_outcome_is_failure(tk_test_latest_run(test)->outcome);
        /* A build tool may run more than it is asked to. */
        if (!is_failure && g_hash_table_contains(state->notes, test->name))
            continue;
        if (is_failure)
            note_failure(state, test);
        *has_failed |= is_failure;
        g_ptr_array_add(state->ran, test);
        add_result(state, g_steal_pointer(&test), note);
    }
}

static gboolean attempt(TkRunState *state, const TkJob *job, TkJobResult *result) {
    GError *error = NULL;
    if (!tk_attempt(state->session, job, result, &error))
        tk_run_state_fail(state, error);
    return error == NULL;
}

gboolean tk_run_state_run(TkRunState *state, const TkJob *job, const char *note,
                          gboolean *has_failed) {
    g_auto(TkJobResult) result = {0};
    if (!attempt(state, job, &result))
        return FALSE;
    take_results(state, job, &result, note, has_failed);
    return TRUE;
}

gboolean tk_run_state_try(TkRunState *state, const TkJob *job, gboolean *has_worked) {
    g_auto(TkJobResult) result = {0};
    if (!attempt(state, job, &result))
        return FALSE;
    *has_worked = result.has_boundaries || !tk_test_has_ever_failed(result.tests->pdata[0]);
    if (result.has_boundaries)
        take_results(state, job, &result, NULL, &(gboolean){FALSE});
    return TRUE;
}

void tk_run_state_fail(TkRunState *state, GError *error) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&state->mutex);
    g_clear_error(&state->error);
    state->error = error;
}

const TkTest *tk_run_state_result(TkRunState *state, const char *name) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&state->mutex);
    return g_hash_table_lookup(state->by_name, name);
}
