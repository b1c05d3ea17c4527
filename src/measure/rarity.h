/* A test's elements, the rarest first: those tell most about which members can be near it. */
#pragma once

#include "measure/search/index.h"

/* Those that have a weight. Only as many are sorted as are taken. */
typedef struct {
    guint64 *heap; /* the number of postings, above the element */
    guint left;
    TkHolding taken; /* in order */
} TkRarest;

TkRarest tk_rarest_start(const TkIndex *index, TkHolding row);
void tk_rarest_clear(TkRarest *rarest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkRarest, tk_rarest_clear)

/* These two need some to be left. */
static inline guint32 tk_rarest_next_postings(const TkRarest *rarest) {
    return (guint32)(rarest->heap[0] >> 32);
}

guint32 tk_rarest_take(TkRarest *rarest);
