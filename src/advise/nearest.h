/* Each test's nearest keepers, as tests are dropped one by one.
 *
 * Equal tests share one short list of their nearest, which reaches only as far as was asked for.
 * Beyond it, and once drops have used it up, only a lower bound is known, until the caller looks
 * further. Memory is therefore linear in the number of tests, and most pairs are never measured. */
#pragma once

#include "advise/keepers.h"

#define TK_UNKNOWN_TEST (G_MAXUINT - 1) /* as a neighbour: its cost is a lower bound */

static inline gboolean tk_neighbour_is_known(TkNeighbour neighbour) {
    return neighbour.test < TK_UNKNOWN_TEST;
}

typedef struct TkNearest TkNearest;

/* `is_keeper` marks the tests that may cover others. The first two arguments must outlive the
 * result. It knows no neighbours yet. */
TkNearest *tk_nearest_new(const TkShrunk *shrunk, const guint *ranks, const gboolean *is_keeper);
void tk_nearest_free(TkNearest *nearest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkNearest, tk_nearest_free)

/* Asks for a test's list to reach at least so far. It must then be filled before it is read. */
void tk_nearest_reach(TkNearest *nearest, guint test, guint32 limit);
/* Afterwards, the two nearest are known or lie beyond that. For the first, the whole team
 * (measure/search/team.h) searches. */
void tk_nearest_refill(TkNearest *nearest, TkTests tests);
void tk_nearest_refill_one(TkNearest *nearest, guint test);

/* Now and then the whole team searches again. */
void tk_nearest_drop(TkNearest *nearest, guint keeper);

/* Two keepers, other than `test`, that lack least of it. */
void tk_nearest_two(const TkNearest *nearest, guint test, TkNeighbour *two);
/* Of those that lack least, the one that has least besides, and then the better rank. */
TkNeighbour tk_nearest_closest(const TkNearest *nearest, guint test);
/* What that one has besides. If it is unknown, the least that it can have at the cost of its bound.
 */
guint32 tk_nearest_reverse_cost(const TkNearest *nearest, guint test);
