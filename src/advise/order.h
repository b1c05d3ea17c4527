/* The order in which to run tests, and which to run in a budget. docs/ordering.md has the tiers.
 *
 * Within a tier the next test is the one with the best score:
 *
 * - Its features count as for `redundant`, but arcs four times as much.
 * - After `verify --all`, each mutant that it kills counts as much as an arc, and each kind of
 *   value a quarter of that.
 * - A feature that an earlier test has counts an eighth, since a test can run a fault without
 *   showing it. That falls to a quarter each time that the number of such tests doubles, up to
 *   256.
 * - The sum is multiplied by the fourth root of what the test has beyond the nearest of the
 *   first 64 tests.
 * - `--per-second` divides it by the run time.
 *
 * Ties go by priority, then to the test that takes fewer steps, then by name. A budget in
 * seconds tries both orders, and takes the selection with more features. */
#pragma once

#include "advise/bill.h"
#include "advise/gains.h"
#include "advise/impact.h"
#include "measure/containment.h"
#include "measure/search/overlap.h"

/* Tests come by tier, and within one by what they add. */
typedef enum {
    TK_TIER_FAILING,
    TK_TIER_PINNED,
    TK_TIER_FAILED_BEFORE,
    TK_TIER_RUNS_CHANGE,
    TK_TIER_PARTIAL,
    TK_TIER_ORDINARY,
    TK_TIER_UNTOUCHED,
    TK_TIER_UNPROFILED,
    TK_TIER_COUNT,
} TkTier;

/* Beside containment's families of elements, once tests have been run on all their mutants. */
enum {
    TK_FAMILY_KINDS = TK_FAMILY_COUNT,
    TK_FAMILY_KILLS,
};

/* A suite made ready for any number of orders. The arrays have an entry for each test. */
typedef struct {
    const TkSuite *suite;
    TkElements *elements;   /* containment's, with more weight on arcs */
    const TkImpact *impact; /* or NULL */
    TkTier *tiers;
    gboolean *is_always_run; /* pinned, or without a usable profile */
    gboolean *is_relevant;   /* not shown to be beyond the change's reach */
    guint *ranks;
    double *seconds; /* for a test that has no time, the median; NULL if none has */
    guint untimed;
    gboolean knows_kills; /* of some test */
    guint unverified; /* if so, the eligible tests that could be run on all mutants, and were not */
    guint32 *weights; /* for each element: more near a change */
    TkGains *gains;
    TkOverlap *overlap;
} TkOrderer;

/* `weights` are containment's. `suite` and `impact` must outlive it. `keep` has globs for
 * the pinned tests, or is NULL. */
TkOrderer *tk_orderer_new(const TkSuite *suite, const double *weights, const char *const *keep,
                          const TkImpact *impact);
void tk_orderer_free(TkOrderer *orderer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkOrderer, tk_orderer_free)

typedef struct {
    guint test;
    /* What no earlier test has. */
    guint new_arcs;
    guint new_features; /* of the other families */
    guint new_kills;    /* among those */
    guint64 new_weight;
} TkPick;

typedef struct {
    const gboolean *is_candidate; /* NULL for all */
    gboolean is_per_second;       /* the best adds most for its time */
    /* What the tests that are not always run may take: INFINITY, or an amount of the bill's. */
    double room;
    TkBill *bill; /* NULL for no limit */
} TkOrderRule;

/* Whether it may kill mutants that are not known. */
static inline gboolean tk_has_unknown_kills(const TkTest *test) {
    return test->recipe && !tk_test_is_whole(test);
}

/* A skipped test is no reason to run all its program, so it only comes along where that fits. */
static inline gboolean tk_is_prepaid(const TkOrderer *orderer, guint test) {
    return orderer->is_always_run[test] &&
           (orderer->tiers[test] == TK_TIER_PINNED ||
            tk_test_latest_run(tk_suite_test(orderer->suite, test))->outcome != TK_OUTCOME_SKIPPED);
}

/* Starts a bill anew with those tests, and returns their price. */
double tk_order_prepay(const TkOrderer *orderer, TkBill *bill);

/* TkPick rows, best first. A test that does not fit is passed over. */
GArray *tk_order(TkOrderer *orderer, TkOrderRule rule);

static inline const TkPick *tk_pick_at(const GArray *picks, guint index) {
    return &g_array_index(picks, TkPick, index);
}
