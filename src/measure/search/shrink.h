/* A suite's elements without those that need not be compared: what every test has, and all but one
 * of those that always come together. Real profiles shrink to a fraction, as one branch decides a
 * whole run of blocks, counts and values. */
#pragma once

#include "measure/elements.h"

typedef struct {
    const TkElements *elements;
    /* For each element: how many tests hold it, and its representative, the lowest that has the
     * same postings. A representative stands for its whole group, unless every test holds that. */
    guint32 *counts;
    guint32 *representatives;
    guint32 *weights; /* for each element: of all that it stands for */
    guint32 universal_weight;
    guint32 unit;    /* divides every weight */
    guint32 *totals; /* for each test */
    /* For each test, its elements; only those that stand for some, if that halves them. */
    TkHolding *rows;
    double mean_row_length;
} TkShrunk;

/* `elements` must outlive it. */
TkShrunk *tk_shrunk_new(const TkElements *elements);
void tk_shrunk_free(TkShrunk *shrunk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkShrunk, tk_shrunk_free)

static inline gboolean tk_shrunk_is_universal(const TkShrunk *shrunk, guint32 element) {
    return shrunk->counts[element] == shrunk->elements->test_count;
}

static inline gboolean tk_shrunk_stands_for_some(const TkShrunk *shrunk, guint32 element) {
    return shrunk->representatives[element] == element && !tk_shrunk_is_universal(shrunk, element);
}
