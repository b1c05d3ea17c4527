#include "verify/pair.h"

/* The lower, the likelier a mutant is to tell the two tests apart. */
typedef enum {
    PROSPECT_KEEPER_MISSES_IT,
    PROSPECT_TEST_NOTICES_IT,
    PROSPECT_COUNTS_DIFFER,
    PROSPECT_PLAIN,
} Prospect;

typedef struct {
    const TkMutant *mutant;
    Prospect prospect;
    guint32 runners;
} Pending;

/* Code that few tests run is what a test was written for. */
static int compare_pending(gconstpointer first, gconstpointer second) {
    const Pending *left = first;
    const Pending *right = second;
    if (left->prospect != right->prospect)
        return left->prospect < right->prospect ? -1 : 1;
    if (left->runners != right->runners)
        return left->runners < right->runners ? -1 : 1;
    return tk_mutant_compare(left->mutant, right->mutant);
}

static Prospect prospect_of(const TkMutant *mutant, const TkTest *test, const TkTest *keeper) {
    TkMutantStatus keepers = tk_test_status(keeper, mutant);
    if (keepers != TK_MUTANT_UNTRIED)
        return tk_is_kill(keepers) ? PROSPECT_PLAIN : PROSPECT_KEEPER_MISSES_IT;
    if (tk_test_status(test, mutant) != TK_MUTANT_UNTRIED)
        return PROSPECT_TEST_NOTICES_IT;
    TkFeature block = tk_feature(mutant->site, 0);
    return tk_feature_set_count(test->profile.sets[TK_KIND_BLOCK], block) !=
                   tk_feature_set_count(keeper->profile.sets[TK_KIND_BLOCK], block)
               ? PROSPECT_COUNTS_DIFFER
               : PROSPECT_PLAIN;
}

static void sort_by_prospect(GPtrArray *mutants, const TkTest *test, const TkTest *keeper,
                             const guint32 *runners) {
    g_autoptr(GArray) rows = g_array_sized_new(FALSE, FALSE, sizeof(Pending), mutants->len);
    for (guint index = 0; index < mutants->len; index++) {
        const TkMutant *mutant = mutants->pdata[index];
        Pending row = {mutant, prospect_of(mutant, test, keeper), runners[mutant->site]};
        g_array_append_val(rows, row);
    }
    g_array_sort(rows, compare_pending);
    for (guint index = 0; index < mutants->len; index++)
        mutants->pdata[index] = (gpointer)g_array_index(rows, Pending, index).mutant;
}

/* A kill says more than any other difference. */
static gboolean is_better_evidence(const TkTest *test, const TkMutant *mutant,
                                   const TkMutant *other) {
    if (!other)
        return TRUE;
    gboolean is_kill = tk_is_kill(tk_test_status(test, mutant));
    return is_kill != tk_is_kill(tk_test_status(test, other))
               ? is_kill
               : tk_mutant_compare(mutant, other) < 0;
}

/* Returns the mutants for which a result is missing. */
static GPtrArray *examine(const GPtrArray *mutants, const TkTest *test, const TkTest *keeper,
                          TkPairCheck *check) {
    GPtrArray *missing = g_ptr_array_new();
    *check = (TkPairCheck){.tried = mutants->len};
    for (guint index = 0; index < mutants->len; index++) {
        const TkMutant *mutant = mutants->pdata[index];
        TkMutantStatus own = tk_test_status(test, mutant);
        TkMutantStatus keepers = tk_is_noticed(own) ? tk_test_status(keeper, mutant) : own;
        check->killed += tk_is_kill(own);
        if (keepers == TK_MUTANT_UNTRIED)
            g_ptr_array_add(missing, (gpointer)mutant);
        else if (!tk_mutant_status_covers(keepers, own) &&
                 is_better_evidence(test, mutant, check->missed))
            check->missed = mutant;
    }
    if (tk_test_problem(test) || tk_test_problem(keeper)) {
        *check = (TkPairCheck){0};
        g_ptr_array_set_size(missing, 0);
    } else {
        check->is_settled = check->missed || missing->len == 0;
    }
    return missing;
}

TkPairCheck tk_pair_check(TkVerifier *verifier, guint test, guint keeper, const guint32 *runners,
                          gboolean may_run) {
    const TkTest *own = tk_suite_test(tk_verifier_suite(verifier), test);
    const TkTest *other = tk_suite_test(tk_verifier_suite(verifier), keeper);
    g_autoptr(GPtrArray) mutants = tk_verifier_mutants(verifier, test);
    TkPairCheck check;
    g_autoptr(GPtrArray) missing = examine(mutants, own, other, &check);
    if (check.is_settled || !may_run || tk_verifier_is_out_of_time(verifier))
        return check;
    sort_by_prospect(missing, own, other, runners);
    check.is_queued = tk_verifier_queue(verifier, test, keeper, missing);
    return check;
}

guint32 *tk_count_runners(const TkSuite *suite) {
    guint32 *runners = g_new0(guint32, tk_sites_count(suite->sites) + 1);
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        const TkFeatureSet *blocks = tk_suite_test(suite, test)->profile.sets[TK_KIND_BLOCK];
        for (gsize index = 0; index < tk_feature_set_size(blocks); index++)
            runners[tk_feature_site(blocks->features[index])]++;
    }
    return runners;
}

static int compare_rarity(gconstpointer first, gconstpointer second, gpointer data) {
    const guint32 *runners = data;
    const TkMutant *left = *(const TkMutant *const *)first;
    const TkMutant *right = *(const TkMutant *const *)second;
    return compare_pending(&(Pending){left, .runners = runners[left->site]},
                           &(Pending){right, .runners = runners[right->site]});
}

void tk_mutants_sort_by_rarity(GPtrArray *mutants, const guint32 *runners) {
    g_ptr_array_sort_with_data(mutants, compare_rarity, (gpointer)runners);
}
