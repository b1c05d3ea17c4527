#include "verify/trials.h"

#include "util/error.h"

enum {
    /* Most pairs differ in one of their first mutants, before other threads would be of any use. */
    MICROSECONDS_ALONE = 20 * 1000,
    RUNS_OF_A_DOUBTFUL_KILL = 3,
};

typedef struct {
    const TkTrials *trials;
    _Atomic guint next;
    _Atomic gboolean is_over;
    GMutex mutex; /* for opening benches, and for the rest */
    GError *error;
    TkSide at_fault;
} Work;

typedef struct {
    Work *work;
    gpointer benches[TK_SIDE_COUNT];
} Worker;

static void give_up(Work *work, TkSide side, GError **cause) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&work->mutex);
    work->is_over = TRUE;
    if (work->error)
        return;
    work->error = g_steal_pointer(cause);
    work->at_fault = side;
}

static gpointer bench_of(Worker *worker, TkSide side, GError **error) {
    const TkTrials *trials = worker->work->trials;
    if (!worker->benches[side]) {
        G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&worker->work->mutex);
        worker->benches[side] = trials->mutator->open(trials->state, &trials->setups[side], error);
    }
    return worker->benches[side];
}

/* A test that varies may fail by chance, and would then confirm a wrong verdict. */
static gboolean try_mutant(Worker *worker, TkSide side, TkTrial *trial, GError **error) {
    const TkTrials *trials = worker->work->trials;
    if (trial->statuses[side] != TK_MUTANT_UNTRIED)
        return TRUE;
    gpointer bench = bench_of(worker, side, error);
    TkMutantStatus status = TK_MUTANT_UNTRIED;
    if (!bench || !trials->mutator->try_mutant(bench, trial->mutant, &status, error))
        return FALSE;
    gboolean may_vary =
        trials->mutator->varies(bench) || tk_test_has_tag(trials->setups[side].test, TK_TAG_VARIES);
    for (guint run = 1; may_vary && tk_is_kill(status) && run < RUNS_OF_A_DOUBTFUL_KILL; run++) {
        TkMutantStatus again = TK_MUTANT_UNTRIED;
        if (!trials->mutator->try_mutant(bench, trial->mutant, &again, error))
            return FALSE;
        status = tk_is_kill(again) ? status : TK_MUTANT_UNSTEADY;
    }
    trial->statuses[side] = status;
    return TRUE;
}

/* Returns whether there was one. */
static gboolean run_next_trial(Worker *worker) {
    Work *work = worker->work;
    guint position = work->is_over ? G_MAXUINT : work->next++;
    if (position >= work->trials->count)
        return FALSE;
    TkTrial *trial = &work->trials->trials[position];
    const TkMutantStatus *statuses = trial->statuses;
    g_autoptr(GError) cause = NULL;
    if (!try_mutant(worker, TK_SIDE_TEST, trial, &cause)) {
        give_up(work, TK_SIDE_TEST, &cause);
    } else if (work->trials->setups[TK_SIDE_KEEPER].test && tk_is_noticed(statuses[TK_SIDE_TEST])) {
        if (!try_mutant(worker, TK_SIDE_KEEPER, trial, &cause))
            give_up(work, TK_SIDE_KEEPER, &cause);
        else if (!tk_mutant_status_covers(statuses[TK_SIDE_KEEPER], statuses[TK_SIDE_TEST]))
            work->is_over = TRUE;
    }
    trial->is_done = TRUE;
    return TRUE;
}

static void close_benches(Worker *worker) {
    for (TkSide side = 0; side < TK_SIDE_COUNT; side++)
        g_clear_pointer(&worker->benches[side], worker->work->trials->mutator->close);
}

static gpointer help(gpointer work) {
    Worker worker = {work};
    while (run_next_trial(&worker))
        continue;
    close_benches(&worker);
    return NULL;
}

/* Returns the first that is still to be taken. */
static guint take_ended(Work *work, guint first) {
    const TkTrials *trials = work->trials;
    g_autoptr(GError) cause = NULL;
    for (; !cause && first < trials->count && trials->trials[first].is_done; first++) {
        if (!trials->take(trials->data, &trials->trials[first], &cause))
            break;
    }
    if (cause)
        give_up(work, TK_SIDE_TEST, &cause);
    return first;
}

gboolean tk_trials_run(const TkTrials *trials, TkSide *at_fault, GError **error) {
    Work work = {trials};
    g_mutex_init(&work.mutex);
    Worker worker = {&work};
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    guint taken = 0;
    for (gint64 start = 0; run_next_trial(&worker);) {
        start = start ? start : g_get_monotonic_time();
        taken = take_ended(&work, taken);
        while (g_get_monotonic_time() - start > MICROSECONDS_ALONE && !work.is_over &&
               helpers->len + 1 < trials->threads && work.next + helpers->len + 1 < trials->count)
            g_ptr_array_add(helpers, g_thread_new("trials", help, &work));
    }
    close_benches(&worker);
    for (guint index = 0; index < helpers->len; index++)
        g_thread_join(helpers->pdata[index]);
    take_ended(&work, taken);
    g_mutex_clear(&work.mutex);
    *at_fault = work.at_fault;
    return !work.error || tk_fail_from(error, &work.error);
}
