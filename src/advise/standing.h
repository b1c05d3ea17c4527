/* Which tests can be trusted to repeat or replace others, and which of two a team would keep. */
#pragma once

#include "suite/suite.h"

typedef enum {
    TK_STANDING_SOUND,
    TK_STANDING_FAILING,
    TK_STANDING_FLAKY,
    TK_STANDING_UNPROVEN, /* skipped, or of unknown outcome */
    TK_STANDING_UNCONFIRMED,
    TK_STANDING_PARTIAL,
    TK_STANDING_EMPTY,
    TK_STANDING_COUNT,
} TkStanding;

/* Only a sound test is ever flagged, or covers another. */
TkStanding tk_standing(const TkTest *test);

/* Whether its profile shows what it does when it runs. */
gboolean tk_has_usable_profile(const TkTest *test);

/* Each test's rank, 0 for the one most worth keeping: one that has failed before, then by
 * priority, then with more assertions, then the quicker, then the first by name. The caller frees
 * the array. */
guint *tk_preference_ranks(const TkSuite *suite);
