#include "verify/verifier.h"

#include "advise/eligibility.h"
#include "advise/keepers.h"
#include "backends/backend.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/strings.h"
#include "verify/borrowing.h"
#include "verify/catalogue.h"
#include "verify/ledger.h"
#include "verify/setups.h"
#include "verify/trials.h"

#include <unistd.h>

enum {
    LONGEST_QUEUE = 1 << 22 /* in mutants */
};

typedef struct {
    guint tests[TK_SIDE_COUNT];
    GPtrArray *mutants;
} Request;

struct TkVerifier {
    TkSuite *suite;
    TkVerifierOptions options;
    gint64 deadline;
    TkStanding *standings;
    const TkMutator **mutators; /* for each test */
    GHashTable *states;         /* by TkMutator */
    TkCatalogue *catalogue;
    TkLedger *ledger;
    TkSetups *setups; /* NULL until something has to run */
    gboolean has_results;
    char *obstacle;
    gboolean is_out_of_time;
    guint64 news;
    GArray *queue; /* of Request */
    gsize queued_mutants;
    guint done;
    guint expected; /* but not queued yet */
    guint queued;   /* so far */
};

static void clear_request(gpointer request) {
    g_ptr_array_unref(((Request *)request)->mutants);
}

static const TkMutator *find_mutator(const TkTest *test) {
    if (!test->recipe || !test->launch.command || tk_eligibility(test) != TK_ELIGIBLE)
        return NULL;
    for (const TkBackend *const *backend = tk_backends; *backend; backend++) {
        const TkMutator *mutator = (*backend)->mutator;
        if (mutator && g_str_equal((*backend)->name, test->recipe->backend) &&
            mutator->understands(test->recipe))
            return mutator;
    }
    return NULL;
}

static void find_standings(TkVerifier *verifier) {
    const TkVerifierOptions *options = &verifier->options;
    g_autoptr(TkDigests) digests = tk_digests_new();
    guint64 origin = tk_recipe_own_origin();
    for (guint number = 0; number < tk_suite_size(verifier->suite); number++) {
        TkTest *test = verifier->suite->tests->pdata[number];
        TkStanding *standing = &verifier->standings[number];
        verifier->mutators[number] = find_mutator(test);
        if (!verifier->mutators[number])
            *standing = TK_STANDING_UNSUPPORTED;
        else if (tk_recipe_has_changed(test->recipe, digests))
            *standing = TK_STANDING_CHANGED;
        else if (!options->is_asked_for && (options->has_moved || test->recipe->origin != origin))
            *standing = TK_STANDING_ELSEWHERE;
        else
            *standing = TK_STANDING_RUNNABLE;
        verifier->has_results |= *standing >= TK_STANDING_ELSEWHERE && test->results;
        if (options->is_asked_for && tk_test_problem(test))
            tk_results_set_problem(test->results, NULL);
    }
}

TkVerifier *tk_verifier_new(TkSuite *suite, const TkVerifierOptions *options) {
    const double century = 100 * 365 * 24 * 3600.0;
    TkVerifier *verifier = g_new(TkVerifier, 1);
    *verifier = (TkVerifier){.suite = suite,
                             .options = *options,
                             .deadline = g_get_monotonic_time() +
                                         (gint64)(MIN(options->seconds, century) * G_USEC_PER_SEC),
                             .standings = g_new(TkStanding, tk_suite_size(suite)),
                             .mutators = g_new(const TkMutator *, tk_suite_size(suite)),
                             .states = g_hash_table_new(NULL, NULL),
                             .catalogue = tk_catalogue_new(suite),
                             .ledger = tk_ledger_new(suite, options->store_path),
                             .queue = g_array_new(FALSE, FALSE, sizeof(Request))};
    g_array_set_clear_func(verifier->queue, clear_request);
    tk_borrow_again(verifier->ledger, suite);
    find_standings(verifier);
    return verifier;
}

static void stop_mutator(gpointer mutator, gpointer state, G_GNUC_UNUSED gpointer data) {
    ((const TkMutator *)mutator)->stop(state);
}

void tk_verifier_free(TkVerifier *verifier) {
    g_hash_table_foreach(verifier->states, stop_mutator, NULL);
    g_hash_table_unref(verifier->states);
    g_clear_pointer(&verifier->setups, tk_setups_free);
    g_array_unref(verifier->queue);
    tk_ledger_free(verifier->ledger);
    tk_catalogue_free(verifier->catalogue);
    g_free((gpointer)verifier->mutators);
    g_free(verifier->standings);
    g_free(verifier->obstacle);
    g_free(verifier);
}

const TkSuite *tk_verifier_suite(const TkVerifier *verifier) {
    return verifier->suite;
}

TkStanding tk_verifier_standing(const TkVerifier *verifier, guint test) {
    return verifier->standings[test];
}

static gboolean may_start(const TkVerifier *verifier, guint test) {
    return verifier->standings[test] == TK_STANDING_RUNNABLE && verifier->options.may_run &&
           !verifier->obstacle;
}

gboolean tk_verifier_can_judge(const TkVerifier *verifier, guint test) {
    return may_start(verifier, test) ||
           (verifier->standings[test] >= TK_STANDING_ELSEWHERE && verifier->has_results);
}

gboolean tk_verifier_can_judge_any(const TkVerifier *verifier) {
    guint test = 0;
    while (test < tk_suite_size(verifier->suite) && !tk_verifier_can_judge(verifier, test))
        test++;
    return test < tk_suite_size(verifier->suite);
}

gboolean tk_verifier_wants(const TkVerifier *verifier, guint test) {
    return !verifier->options.globs ||
           tk_name_matches_any(verifier->options.globs, tk_suite_test(verifier->suite, test)->name);
}

const TkMutator *tk_verifier_mutator(const TkVerifier *verifier, guint test) {
    return verifier->mutators[test];
}

const char *tk_verifier_obstacle(const TkVerifier *verifier) {
    return verifier->obstacle;
}

gboolean tk_verifier_is_out_of_time(const TkVerifier *verifier) {
    return verifier->is_out_of_time;
}

guint64 tk_verifier_news(const TkVerifier *verifier) {
    return verifier->news;
}

static gpointer state_of(TkVerifier *verifier, const TkMutator *mutator) {
    if (!g_hash_table_contains(verifier->states, mutator))
        g_hash_table_insert(verifier->states, (gpointer)mutator, mutator->start(verifier->suite));
    return g_hash_table_lookup(verifier->states, mutator);
}

static void set_problem(gpointer data, const TkTest *test, const GError *cause) {
    TkVerifier *verifier = data;
    tk_ledger_set_problem(verifier->ledger, (TkTest *)test, cause->message);
    verifier->news++;
}

/* Returns whether the test is without a problem. */
static gboolean list_mutants(TkVerifier *verifier, guint number, gboolean will_run) {
    const TkMutator *mutator = verifier->mutators[number];
    const TkTest *test = tk_suite_test(verifier->suite, number);
    g_autoptr(GError) cause = NULL;
    if (!tk_test_problem(test) &&
        !mutator->list(state_of(verifier, mutator), test, will_run, &cause))
        set_problem(verifier, test, cause);
    return !tk_test_problem(test);
}

GPtrArray *tk_verifier_mutants(TkVerifier *verifier, guint test) {
    return list_mutants(verifier, test, FALSE)
               ? tk_catalogue_find(verifier->catalogue,
                                   &tk_suite_test(verifier->suite, test)->profile, TRUE)
               : g_ptr_array_new();
}

void tk_verifier_expect(TkVerifier *verifier, guint count) {
    verifier->expected = count;
}

/* Results that cannot be kept would be waited for again on every call. */
static gboolean check_store(const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    return (access(path, W_OK) == 0 && access(folder, W_OK) == 0) ||
           tk_fail(error, "%s: the results of mutants cannot be stored, as it is read-only", path);
}

static gboolean prepare_to_run(TkVerifier *verifier, GError **error) {
    const TkVerifierOptions *options = &verifier->options;
    g_autofree gboolean *is_runnable = g_new(gboolean, tk_suite_size(verifier->suite));
    for (guint test = 0; test < tk_suite_size(verifier->suite); test++)
        is_runnable[test] = may_start(verifier, test);
    g_autoptr(GError) cause = NULL;
    tk_interrupt_catch();
    options->show_commands(verifier->suite, is_runnable);
    if (check_store(options->store_path, &cause))
        verifier->setups = tk_setups_new(verifier->suite, is_runnable, options->root,
                                         options->is_unconfined, &cause);
    if (!cause)
        return TRUE;
    if (options->is_asked_for || tk_error_is(cause, TK_ERROR_INTERRUPTED))
        return tk_fail_from(error, &cause);
    verifier->obstacle = g_strdup(cause->message);
    return TRUE;
}

static void show_progress(const TkVerifier *verifier) {
    verifier->options.show_progress(verifier->done, verifier->queued + verifier->expected);
}

static gboolean take_result(gpointer data, const TkTest *test, const TkMutant *mutant,
                            TkMutantStatus status, GError **error) {
    TkVerifier *verifier = data;
    tk_ledger_put(verifier->ledger, (TkTest *)test, mutant, status);
    verifier->has_results = TRUE;
    show_progress(verifier);
    return tk_ledger_save_if_due(verifier->ledger, error);
}

static void take_borrowed(gpointer data, const TkTest *test, const GPtrArray *mutants) {
    TkVerifier *verifier = data;
    verifier->news += tk_borrow(verifier->ledger, (TkTest *)test, mutants);
}

static void count_series(gpointer verifier) {
    ((TkVerifier *)verifier)->done++;
}

/* Returns whether both tests can be run. */
static gboolean set_up(TkVerifier *verifier, const Request *request, TkSeries *series) {
    const TkMutator *mutator = verifier->mutators[request->tests[TK_SIDE_TEST]];
    *series = (TkSeries){mutator, state_of(verifier, mutator), .mutants = request->mutants};
    for (TkSide side = 0; side < TK_SIDE_COUNT && request->tests[side] != TK_NO_TEST; side++) {
        const TkTest *test = tk_suite_test(verifier->suite, request->tests[side]);
        g_autoptr(GError) cause = NULL;
        if (!tk_setups_get(verifier->setups, test, &series->setups[side], &cause))
            set_problem(verifier, test, cause);
        if (!list_mutants(verifier, request->tests[side], TRUE))
            return FALSE;
        series->setups[side].deadline = verifier->deadline;
    }
    return TRUE;
}

static double seconds_of(const TkSuite *suite, const Request *request) {
    guint keeper = request->tests[TK_SIDE_KEEPER];
    return tk_test_latest_run(
               tk_suite_test(suite, keeper == TK_NO_TEST ? request->tests[TK_SIDE_TEST] : keeper))
        ->seconds;
}

/* Quick tests come first, so that a budget settles as many verdicts as it can. */
static int compare_requests(gconstpointer first, gconstpointer second, gpointer suite) {
    double gap = seconds_of(suite, first) - seconds_of(suite, second);
    guint left = ((const Request *)first)->tests[TK_SIDE_KEEPER];
    guint right = ((const Request *)second)->tests[TK_SIDE_KEEPER];
    return gap < 0 ? -1 : gap > 0 ? 1 : (left > right) - (left < right);
}

static gboolean run_queue(TkVerifier *verifier, GError **error) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(TkSeries));
    g_array_sort_with_data(verifier->queue, compare_requests, verifier->suite);
    show_progress(verifier);
    for (guint index = 0; index < verifier->queue->len; index++) {
        TkSeries series;
        if (set_up(verifier, &g_array_index(verifier->queue, Request, index), &series))
            g_array_append_val(all, series);
        else
            count_series(verifier);
    }
    TkTrialObserver observer = {take_result, set_problem, take_borrowed, count_series, verifier};
    g_autoptr(GError) cause = NULL;
    if (all->len == 0 || tk_trials_run(all, verifier->options.threads, &observer, &cause))
        return TRUE;
    verifier->is_out_of_time = tk_error_is(cause, TK_ERROR_OUT_OF_TIME);
    if (verifier->is_out_of_time)
        return TRUE;
    tk_ledger_save(verifier->ledger, NULL);
    return tk_fail_from(error, &cause);
}

gboolean tk_verifier_queue(TkVerifier *verifier, guint test, guint keeper, GPtrArray *mutants) {
    if (mutants->len == 0 || !may_start(verifier, test) ||
        (keeper != TK_NO_TEST && !may_start(verifier, keeper)))
        return FALSE;
    verifier->is_out_of_time |= g_get_monotonic_time() >= verifier->deadline;
    if (verifier->is_out_of_time)
        return FALSE;
    Request request = {{test, keeper}, g_ptr_array_ref(mutants)};
    g_array_append_val(verifier->queue, request);
    verifier->queued_mutants += mutants->len;
    verifier->queued++;
    verifier->news++;
    return TRUE;
}

gboolean tk_verifier_is_full(const TkVerifier *verifier) {
    return verifier->queued_mutants >= LONGEST_QUEUE;
}

gboolean tk_verifier_run(TkVerifier *verifier, GError **error) {
    if (verifier->queue->len == 0)
        return TRUE;
    gboolean has_run = (verifier->setups || prepare_to_run(verifier, error)) &&
                       (verifier->obstacle || run_queue(verifier, error));
    g_array_set_size(verifier->queue, 0);
    verifier->queued_mutants = 0;
    return has_run;
}

void tk_verifier_mark_whole(TkVerifier *verifier, guint test) {
    tk_ledger_mark_whole(verifier->ledger, verifier->suite->tests->pdata[test]);
}

/* Without a run there is nothing that the next call would not find out as quickly. */
gboolean tk_verifier_save(TkVerifier *verifier, GError **error) {
    if ((verifier->setups || verifier->options.is_asked_for) &&
        !tk_ledger_save(verifier->ledger, error))
        return FALSE;
    return !tk_interrupt_signal() || tk_fail_interrupted(error);
}
