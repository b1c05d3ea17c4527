#include "exec/run/jobs.h"

#include "exec/job_index.h"
#include "exec/run/waves.h"
#include "exec/schedule.h"
#include "util/error.h"

typedef struct {
    TkRunState *state;
    GHashTable *units; /* by job */
} Dispatch;

static void free_unit(gpointer unit) {
    tk_unit_clear(unit);
    g_free(unit);
}

static TkJobEnd run_job(const TkJob *job, const TkJob *failed_setup, gpointer data) {
    const Dispatch *dispatch = data;
    TkUnit *unit = g_hash_table_lookup(dispatch->units, job);
    if (failed_setup) {
        g_autofree char *reason = g_strdup_printf("its fixture %s failed", failed_setup->name);
        tk_run_state_hold_back(dispatch->state, unit, reason);
        return TK_JOB_FAILED;
    }
    if (dispatch->state->has_waves && tk_runs_in_waves(job) &&
        !g_hash_table_contains(dispatch->state->namesakes, job) &&
        (unit->tests->len > 0 || unit->is_for_new_tests))
        return tk_run_waves(dispatch->state, unit) ? TK_JOB_SUCCEEDED : TK_JOB_STOPS_ALL;
    TkTurn turn = tk_run_state_decide(dispatch->state, unit);
    if (turn != TK_TURN_RUN)
        return turn == TK_TURN_LATER ? TK_JOB_DEFERRED : TK_JOB_SUCCEEDED;
    gboolean has_failed = FALSE;
    if (!tk_run_state_run(dispatch->state, job, unit->deferral, &has_failed))
        return TK_JOB_STOPS_ALL;
    return has_failed ? TK_JOB_FAILED : TK_JOB_SUCCEEDED;
}

char *tk_run_job_of(const TkTest *test) {
    return test->job ? g_strjoin("\n", test->job, test->suite, NULL) : NULL;
}

char *tk_run_unit_of(const TkTest *test) {
    const TkRunner *runner = tk_runner_of(&test->launch);
    if (test->case_name)
        return NULL;
    if (runner && runner->subsets)
        return runner->unit_of ? runner->unit_of(test) : NULL;
    return tk_run_job_of(test);
}

gboolean tk_run_leave_out_unlisted(TkOrderer *orderer, const GPtrArray *jobs,
                                   const TkRunObserver *observer, GError **error) {
    g_autoptr(GHashTable) jobs_by_name = tk_job_index_new(jobs);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint number = 0; number < tk_suite_size(orderer->suite); number++) {
        const TkTest *test = tk_suite_test(orderer->suite, number);
        if (tk_job_index_find(jobs_by_name, test))
            continue;
        orderer->is_relevant[number] = orderer->is_always_run[number] = FALSE;
        g_ptr_array_add(names, test->name);
    }
    observer->news("not run, as the runner does not list them", (char **)names->pdata, names->len);
    return names->len < tk_suite_size(orderer->suite) ||
           tk_fail(error, "the runner lists none of the store's tests: is it the same suite?");
}

static void add_unit(GHashTable *units, GPtrArray *order, TkJob *job) {
    if (g_hash_table_contains(units, job))
        return;
    g_hash_table_insert(
        units, job,
        g_memdup2(&(TkUnit){job, g_array_new(FALSE, FALSE, sizeof(guint))}, sizeof(TkUnit)));
    g_ptr_array_add(order, job);
}

static void add_new_jobs(const Dispatch *dispatch, const GPtrArray *jobs, GHashTable *jobs_by_name,
                         GPtrArray *order) {
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (guint test = 0; test < tk_suite_size(dispatch->state->suite); test++)
        g_hash_table_add(
            known, tk_job_index_find(jobs_by_name, tk_suite_test(dispatch->state->suite, test)));
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint index = 0; index < jobs->len; index++) {
        TkJob *job = jobs->pdata[index];
        gboolean is_new =
            !g_hash_table_contains(known, job) && !tk_job_index_has_twin(jobs_by_name, job);
        if (is_new)
            g_ptr_array_add(names, job->name);
        if (is_new || job->is_fixture)
            add_unit(dispatch->units, order, job);
    }
    dispatch->state->observer->news("not in the store, and so run first", (char **)names->pdata,
                                    names->len);
    dispatch->state->expected = names->len;
}

/* A command that finds its own tests may find new ones. */
static gboolean may_find_tests(const TkRunState *state, const TkJob *job, const TkTest *test) {
    const TkRunner *runner = tk_runner_of(&job->launch);
    if (state->has_waves && tk_runs_in_waves(job))
        return TRUE;
    return state->may_have_new_tests && test->definition.file && !test->listing &&
           !(runner && runner->list_command);
}

static void note_namesake(TkRunState *state, TkJob *job, const TkTest *test) {
    if (!g_hash_table_contains(state->namesakes, job))
        g_hash_table_insert(state->namesakes, job, g_hash_table_new(g_str_hash, g_str_equal));
    g_hash_table_insert(g_hash_table_lookup(state->namesakes, job),
                        (char *)tk_test_plain_name(test), (gpointer)test);
}

static void add_unchosen_jobs(const Dispatch *dispatch, GHashTable *jobs_by_name,
                              GPtrArray *order) {
    TkRunState *state = dispatch->state;
    for (guint number = 0; number < tk_suite_size(state->suite); number++) {
        const TkTest *test = tk_suite_test(state->suite, number);
        TkJob *job = tk_job_index_find(jobs_by_name, test);
        if (!job)
            continue;
        if (tk_test_plain_name(test) != test->name)
            note_namesake(state, job, test);
        if (g_hash_table_contains(dispatch->units, job) || !may_find_tests(state, job, test))
            continue;
        add_unit(dispatch->units, order, job);
        ((TkUnit *)g_hash_table_lookup(dispatch->units, job))->is_for_new_tests = TRUE;
    }
}

gboolean tk_run_jobs(TkRunState *state, const GPtrArray *jobs, const GArray *picks, guint threads,
                     GError **error) {
    g_autoptr(GHashTable) jobs_by_name = tk_job_index_new(jobs);
    g_autoptr(GHashTable) units = g_hash_table_new_full(NULL, NULL, NULL, free_unit);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    Dispatch dispatch = {state, units};
    add_new_jobs(&dispatch, jobs, jobs_by_name, order);

    for (guint index = 0; index < picks->len; index++) {
        guint number = tk_pick_at(picks, index)->test;
        TkJob *job = tk_job_index_find(jobs_by_name, tk_suite_test(state->suite, number));
        add_unit(units, order, job);
        g_array_append_val(((TkUnit *)g_hash_table_lookup(units, job))->tests, number);
        state->expected++;
    }
    add_unchosen_jobs(&dispatch, jobs_by_name, order);
    state->expected = MAX(state->expected, 1);
    gboolean has_run = tk_schedule(order, threads, run_job, &dispatch, error);
    gboolean was_interrupted = tk_error_is(state->error, TK_ERROR_INTERRUPTED);
    for (guint index = 0; was_interrupted && index < order->len; index++) {
        const TkJob *job = order->pdata[index];
        if (!tk_run_state_result(state, job->name))
            tk_run_state_hold_back(state, g_hash_table_lookup(units, job),
                                   "the run was interrupted");
    }
    return has_run && (!state->error || tk_fail_from(error, &state->error));
}
