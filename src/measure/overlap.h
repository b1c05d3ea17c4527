/* The weight that tests share, a tile or a row at a time, so that no N x N matrix is needed. Safe
 * on several threads at once. */
#pragma once

#include "measure/holders.h"

typedef struct {
    const TkElements *elements;
    TkHolders *holders;
    /* For each element: that of its whole group for a leader, but 0 if every test has it. */
    guint32 *weights;
    guint32 universal_weight;
    guint32 unit;    /* divides the weight of every column */
    guint32 *totals; /* for each test */
    /* For each test, its elements; only those that have a weight here, if that halves them. */
    TkHolding *rows;
    double mean_row_length;
} TkOverlap;

/* `elements` must outlive it. */
TkOverlap *tk_overlap_new(const TkElements *elements);
void tk_overlap_free(TkOverlap *overlap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkOverlap, tk_overlap_free)

/* The weight of all of a test's elements. */
static inline guint32 tk_overlap_total(const TkOverlap *overlap, guint test) {
    return overlap->totals[test];
}

/* Fills `shared` with a row for each of `rows`, and in it an entry for each of `others`, which
 * ascend. */
void tk_overlap_tile(const TkOverlap *overlap, TkTests rows, TkTests others, guint32 *shared);
/* Against every test. */
void tk_overlap_row(const TkOverlap *overlap, guint test, guint32 *shared);

/* About how many nanoseconds a row takes: against a run of tests, and against single ones. These
 * only choose between ways to one result. */
double tk_overlap_time_of_run(const TkOverlap *overlap, guint test, guint count);
double tk_overlap_time_of_pairs(const TkOverlap *overlap, guint count);

/* Their weighted Jaccard similarity, apart from some weight that both are known to have; 1 if that
 * is all. `shared` is the row of `test`. */
static inline double tk_overlap_similarity(const TkOverlap *overlap, guint test, guint other,
                                           const guint32 *shared, guint32 left_out) {
    guint32 either =
        tk_overlap_total(overlap, test) + tk_overlap_total(overlap, other) - shared[other];
    return either > left_out ? (double)(shared[other] - left_out) / (either - left_out) : 1;
}
