/* Whether a keeper notices every mutant that a test does. */
#pragma once

#include "verify/verifier.h"

typedef struct {
    const TkMutant *missed; /* the test notices it and the keeper does not; or NULL */
    gboolean is_settled;    /* one is missed, or no result is missing */
    gboolean is_queued;     /* what is missing will be run */
    guint tried;            /* by the test; these two only hold if it is settled, and none missed */
    guint killed;
} TkPairCheck;

/* With `may_run`, it queues what is missing. `runners` says for each site how many tests run it. */
TkPairCheck tk_pair_check(TkVerifier *verifier, guint test, guint keeper, const guint32 *runners,
                          gboolean may_run);

/* For each site, how many tests run it. The caller frees it. */
guint32 *tk_count_runners(const TkSuite *suite);
/* Of some TkMutant, those come first that the fewest tests run: a test was written for those. */
void tk_mutants_sort_by_rarity(GPtrArray *mutants, const guint32 *runners);
