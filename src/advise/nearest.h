/* Each test's nearest keepers, as tests are dropped one by one.
 *
 * A test remembers a short list of its nearest, and measures against the whole suite again only
 * when drops have used the list up. Memory is therefore linear in the number of tests. */
#pragma once

#include "measure/overlap.h"

#define TK_NO_TEST G_MAXUINT

typedef struct {
    guint test; /* TK_NO_TEST if there is none */
    guint32 cost;
} TkNeighbour;

/* By cost, then the one that has less besides, then by rank. */
gboolean tk_is_nearer(const TkOverlap *overlap, const guint *ranks, TkNeighbour first,
                      TkNeighbour second);

typedef struct TkNearest TkNearest;

/* `is_keeper` marks the tests that may cover others, and only those have neighbours. The caller
 * may later clear its entries, but not set them. All three arguments must outlive the result. */
TkNearest *tk_nearest_new(const TkOverlap *overlap, guint test_count, const guint *ranks,
                          const gboolean *is_keeper);
void tk_nearest_free(TkNearest *nearest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkNearest, tk_nearest_free)

/* The two keepers, other than `test`, that lack least of it. Of equals, the one that has least
 * besides comes first, and then the better rank. */
const TkNeighbour *tk_nearest_two(TkNearest *nearest, guint test);
