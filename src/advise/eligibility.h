/* Which tests can be trusted to repeat or replace others, and which of two a team would keep. */
#pragma once

#include "suite/suite.h"

typedef enum {
    TK_ELIGIBLE,
    TK_INELIGIBLE_FAILING,
    TK_INELIGIBLE_FLAKY,
    TK_INELIGIBLE_UNPROVEN, /* skipped, or of unknown outcome */
    TK_INELIGIBLE_UNCONFIRMED,
    TK_INELIGIBLE_PARTIAL,
    TK_INELIGIBLE_EMPTY,
    TK_ELIGIBILITY_COUNT,
} TkEligibility;

/* Only an eligible test is ever flagged, or covers another. */
TkEligibility tk_eligibility(const TkTest *test);

/* Whether its profile shows what it does when it runs. */
gboolean tk_has_usable_profile(const TkTest *test);

/* Each test's rank, 0 for the one most worth keeping: one that has failed before, then by
 * priority, then with more assertions, then the one that does less, then the first by name. The
 * caller frees the array. */
guint *tk_preference_ranks(const TkSuite *suite);
