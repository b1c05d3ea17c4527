#include "verify/verifier.h"

#include "advise/eligibility.h"
#include "advise/keepers.h"
#include "backends/backend.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/strings.h"
#include "verify/catalogue.h"
#include "verify/ledger.h"
#include "verify/setups.h"
#include "verify/trials.h"

#include <unistd.h>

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
    guint done;
    guint count;
};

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

static gboolean has_changed(const TkRecipe *recipe, TkDigests *digests) {
    for (GStrv program = recipe->programs; *program; program++) {
        if (g_strcmp0(tk_digests_program(digests, tk_program_path(*program)), *program) != 0)
            return TRUE;
    }
    return FALSE;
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
        else if (has_changed(test->recipe, digests))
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
                             .ledger = tk_ledger_new(suite, options->store_path)};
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

static void set_problem(TkVerifier *verifier, guint test, const GError *cause) {
    tk_ledger_set_problem(verifier->ledger, verifier->suite->tests->pdata[test], cause->message);
    verifier->news++;
}

/* Returns whether the test is without a problem. */
static gboolean list_mutants(TkVerifier *verifier, guint number, gboolean will_run) {
    const TkMutator *mutator = verifier->mutators[number];
    const TkTest *test = tk_suite_test(verifier->suite, number);
    g_autoptr(GError) cause = NULL;
    if (!tk_test_problem(test) &&
        !mutator->list(state_of(verifier, mutator), test, will_run, &cause))
        set_problem(verifier, number, cause);
    return !tk_test_problem(test);
}

GPtrArray *tk_verifier_mutants(TkVerifier *verifier, guint test) {
    return list_mutants(verifier, test, FALSE)
               ? tk_catalogue_find(verifier->catalogue,
                                   &tk_suite_test(verifier->suite, test)->profile, TRUE)
               : g_ptr_array_new();
}

void tk_verifier_set_progress(TkVerifier *verifier, guint done, guint count) {
    verifier->done = done;
    verifier->count = count;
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
    if (check_store(options->store_path, &cause))
        verifier->setups = tk_setups_new(verifier->suite, is_runnable, options->root,
                                         options->is_unconfined, &cause);
    if (!cause)
        return TRUE;
    if (options->is_asked_for || tk_error_is(cause, TK_ERROR_INTERRUPTED))
        return tk_fail_from(error, &cause);
    verifier->obstacle = g_strdup(cause->message);
    verifier->news++;
    return TRUE;
}

typedef struct {
    TkVerifier *verifier;
    guint tests[TK_SIDE_COUNT];
} Pair;

static gboolean take_trial(gpointer data, const TkTrial *trial, GError **error) {
    const Pair *pair = data;
    TkVerifier *verifier = pair->verifier;
    for (TkSide side = 0; side < TK_SIDE_COUNT && pair->tests[side] != TK_NO_TEST; side++) {
        TkTest *test = verifier->suite->tests->pdata[pair->tests[side]];
        if (trial->statuses[side] == tk_test_status(test, trial->mutant))
            continue;
        tk_ledger_put(verifier->ledger, test, trial->mutant, trial->statuses[side]);
        verifier->has_results = TRUE;
        verifier->news++;
    }
    verifier->options.show_progress(verifier->done, verifier->count);
    return tk_ledger_save_if_due(verifier->ledger, error);
}

/* Returns whether both tests can be run. */
static gboolean set_up(const Pair *pair, const GPtrArray *mutants, TkTrials *trials) {
    TkVerifier *verifier = pair->verifier;
    for (TkSide side = 0; side < TK_SIDE_COUNT && pair->tests[side] != TK_NO_TEST; side++) {
        const TkTest *test = tk_suite_test(verifier->suite, pair->tests[side]);
        g_autoptr(GError) cause = NULL;
        if (!tk_setups_get(verifier->setups, test, &trials->setups[side], &cause))
            set_problem(verifier, pair->tests[side], cause);
        if (!list_mutants(verifier, pair->tests[side], TRUE))
            return FALSE;
        trials->setups[side].deadline = verifier->deadline;
        for (guint index = 0; index < mutants->len; index++) {
            trials->trials[index].mutant = mutants->pdata[index];
            trials->trials[index].statuses[side] = tk_test_status(test, mutants->pdata[index]);
        }
    }
    return TRUE;
}

static gboolean run_pair(Pair *pair, const GPtrArray *mutants, GError **error) {
    TkVerifier *verifier = pair->verifier;
    const TkMutator *mutator = verifier->mutators[pair->tests[TK_SIDE_TEST]];
    g_autofree TkTrial *rows = g_new0(TkTrial, mutants->len);
    TkTrials trials = {.mutator = mutator,
                       .state = state_of(verifier, mutator),
                       .trials = rows,
                       .count = mutants->len,
                       .threads = verifier->options.threads,
                       .take = take_trial,
                       .data = pair};
    TkSide at_fault = TK_SIDE_TEST;
    g_autoptr(GError) cause = NULL;
    verifier->options.show_progress(verifier->done, verifier->count);
    if (!set_up(pair, mutants, &trials) || tk_trials_run(&trials, &at_fault, &cause))
        return TRUE;
    if (tk_error_is(cause, TK_ERROR_OUT_OF_TIME)) {
        verifier->is_out_of_time = TRUE;
    } else if (tk_error_is(cause, TK_ERROR_COMMAND_FAILED) ||
               tk_error_is(cause, TK_ERROR_NOT_STARTED)) {
        set_problem(verifier, pair->tests[at_fault], cause);
    } else {
        tk_ledger_save(verifier->ledger, NULL);
        return tk_fail_from(error, &cause);
    }
    return TRUE;
}

gboolean tk_verifier_run(TkVerifier *verifier, guint test, guint keeper, const GPtrArray *mutants,
                         GError **error) {
    if (mutants->len == 0 || !may_start(verifier, test) ||
        (keeper != TK_NO_TEST && !may_start(verifier, keeper)))
        return TRUE;
    verifier->is_out_of_time |= g_get_monotonic_time() >= verifier->deadline;
    if (verifier->is_out_of_time)
        return TRUE;
    if (!verifier->setups && !prepare_to_run(verifier, error))
        return FALSE;
    return verifier->obstacle || run_pair(&(Pair){verifier, {test, keeper}}, mutants, error);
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
