/* Opening a bench costs as much as many mutants. So each thread takes the series of one keeper, and
 * only helps another thread once no keeper is left. */
#include "verify/trials.h"

#include "util/error.h"

enum {
    FEWEST_MUTANTS_TO_SHARE = 16,
    RUNS_OF_A_DOUBTFUL_KILL = 3,
};

/* The mutex guards all of it, and the tests' results. */
typedef struct {
    const TkSeries *series;
    guint count;
    const TkTrialObserver *observer;
    guint *begun; /* for each series, how many of its mutants; all of them once it is over */
    guint next_keeper;
    guint first_open;
    GHashTable *opening; /* of TkTest */
    GMutex mutex;
    GCond has_opened;
    GError *error;
} Work;

typedef struct {
    const TkTest *test;
    const TkMutator *mutator;
    gpointer own;
} Bench;

typedef struct {
    Work *work;
    guint place; /* of its series */
    Bench benches[TK_SIDE_COUNT];
} Worker;

static void close_bench(Bench *bench) {
    if (bench->own)
        bench->mutator->close(bench->own);
    *bench = (Bench){0};
}

/* The mutex is held before and after, as for all that follows. */
static gboolean open_bench(Worker *worker, TkSide side, GError **error) {
    Work *work = worker->work;
    const TkSeries *series = &work->series[worker->place];
    const TkTest *test = series->setups[side].test;
    Bench *bench = &worker->benches[side];
    if (bench->test == test && bench->own)
        return TRUE;
    while (!g_hash_table_add(work->opening, (gpointer)test))
        g_cond_wait(&work->has_opened, &work->mutex);
    g_mutex_unlock(&work->mutex);
    close_bench(bench);
    *bench = (Bench){test, series->mutator,
                     series->mutator->open(series->state, &series->setups[side], error)};
    g_mutex_lock(&work->mutex);
    if (bench->own && bench->mutator->borrowed)
        work->observer->take_borrowed(work->observer->data, test,
                                      bench->mutator->borrowed(bench->own));
    g_hash_table_remove(work->opening, test);
    g_cond_broadcast(&work->has_opened);
    return bench->own != NULL;
}

/* A test that varies may fail by chance, and would then confirm a wrong verdict. */
static gboolean try_mutant(const Bench *bench, const TkMutant *mutant, TkMutantStatus *status,
                           GError **error) {
    if (!bench->mutator->try_mutant(bench->own, mutant, status, error))
        return FALSE;
    gboolean may_vary =
        bench->mutator->varies(bench->own) || tk_test_has_tag(bench->test, TK_TAG_VARIES);
    for (guint run = 1; may_vary && tk_is_kill(*status) && run < RUNS_OF_A_DOUBTFUL_KILL; run++) {
        TkMutantStatus again = TK_MUTANT_UNTRIED;
        if (!bench->mutator->try_mutant(bench->own, mutant, &again, error))
            return FALSE;
        *status = tk_is_kill(again) ? *status : TK_MUTANT_UNSTEADY;
    }
    return TRUE;
}

/* Returns TK_MUTANT_UNTRIED if the test has a problem, or all work must end. */
static TkMutantStatus find_status(Worker *worker, TkSide side, const TkMutant *mutant) {
    Work *work = worker->work;
    const TkTrialObserver *observer = work->observer;
    const TkTest *test = work->series[worker->place].setups[side].test;
    if (tk_test_problem(test))
        return TK_MUTANT_UNTRIED;
    TkMutantStatus status = tk_test_status(test, mutant);
    if (status != TK_MUTANT_UNTRIED)
        return status;
    g_autoptr(GError) cause = NULL;
    if (open_bench(worker, side, &cause)) {
        g_mutex_unlock(&work->mutex);
        try_mutant(&worker->benches[side], mutant, &status, &cause);
        g_mutex_lock(&work->mutex);
    }
    if (tk_error_is(cause, TK_ERROR_COMMAND_FAILED) || tk_error_is(cause, TK_ERROR_NOT_STARTED))
        observer->take_problem(observer->data, test, cause);
    else if (!cause && !tk_test_problem(test) &&
             observer->take(observer->data, test, mutant, status, &cause))
        return status;
    else if (!work->error)
        work->error = g_steal_pointer(&cause);
    return TK_MUTANT_UNTRIED;
}

/* Returns whether the series goes on. */
static gboolean run_trial(Worker *worker, const TkMutant *mutant) {
    TkMutantStatus own = find_status(worker, TK_SIDE_TEST, mutant);
    if (own == TK_MUTANT_UNTRIED)
        return FALSE;
    if (!worker->work->series[worker->place].setups[TK_SIDE_KEEPER].test || !tk_is_noticed(own))
        return TRUE;
    return tk_mutant_status_covers(find_status(worker, TK_SIDE_KEEPER, mutant), own);
}

static guint mutants_left(const Work *work, guint place) {
    return work->series[place].mutants->len - work->begun[place];
}

static void run_series(Worker *worker) {
    Work *work = worker->work;
    const GPtrArray *mutants = work->series[worker->place].mutants;
    guint *begun = &work->begun[worker->place];
    gboolean is_first = *begun == 0;
    while (*begun < mutants->len && !work->error) {
        if (!run_trial(worker, mutants->pdata[(*begun)++]))
            *begun = mutants->len;
    }
    if (is_first)
        work->observer->count_series(work->observer->data);
}

static gboolean has_keeper_of_previous(const Work *work, guint place) {
    const TkTest *keeper = work->series[place].setups[TK_SIDE_KEEPER].test;
    return keeper && keeper == work->series[place - 1].setups[TK_SIDE_KEEPER].test;
}

/* Returns `count` if none is left. */
static guint choose_series(Work *work, guint latest) {
    if (latest + 1 < work->count && work->begun[latest + 1] == 0 &&
        has_keeper_of_previous(work, latest + 1))
        return latest + 1;
    while (work->next_keeper < work->count) {
        guint place = work->next_keeper++;
        if (place == 0 || !has_keeper_of_previous(work, place))
            return place;
    }
    while (work->first_open < work->count && work->begun[work->first_open] > 0)
        work->first_open++;
    if (work->first_open < work->count)
        return work->first_open;
    guint longest = 0;
    for (guint place = 1; place < work->count; place++)
        longest = mutants_left(work, place) > mutants_left(work, longest) ? place : longest;
    return mutants_left(work, longest) >= FEWEST_MUTANTS_TO_SHARE ? longest : work->count;
}

static gpointer do_work(gpointer data) {
    Work *work = data;
    Worker worker = {work, work->count};
    g_mutex_lock(&work->mutex);
    while (!work->error && (worker.place = choose_series(work, worker.place)) < work->count)
        run_series(&worker);
    g_mutex_unlock(&work->mutex);
    for (TkSide side = 0; side < TK_SIDE_COUNT; side++)
        close_bench(&worker.benches[side]);
    return NULL;
}

gboolean tk_trials_run(const GArray *all, guint threads, const TkTrialObserver *observer,
                       GError **error) {
    g_autofree guint *begun = g_new0(guint, all->len);
    g_autoptr(GHashTable) opening = g_hash_table_new(NULL, NULL);
    Work work = {&g_array_index(all, TkSeries, 0), all->len, observer, begun, .opening = opening};
    g_mutex_init(&work.mutex);
    g_cond_init(&work.has_opened);
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    while (helpers->len + 1 < threads)
        g_ptr_array_add(helpers, g_thread_new("trials", do_work, &work));
    do_work(&work);
    for (guint index = 0; index < helpers->len; index++)
        g_thread_join(helpers->pdata[index]);
    g_cond_clear(&work.has_opened);
    g_mutex_clear(&work.mutex);
    return !work.error || tk_fail_from(error, &work.error);
}
