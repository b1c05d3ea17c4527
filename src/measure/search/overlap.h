/* The weight that one test shares with each test of its suite, a row at a time, so that no N x N
 * matrix is needed. Rows may be computed on several threads at once. */
#pragma once

#include "measure/search/tiles.h"

typedef struct {
    TkShrunk *shrunk;
    TkIndex *index; /* of all tests */
} TkOverlap;

/* `elements` must outlive it. */
TkOverlap *tk_overlap_new(const TkElements *elements);
void tk_overlap_free(TkOverlap *overlap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkOverlap, tk_overlap_free)

/* The weight of all of a test's elements. */
static inline guint32 tk_overlap_total(const TkOverlap *overlap, guint test) {
    return overlap->shrunk->totals[test];
}

/* Fills `shared`, which has room for every test. */
static inline void tk_overlap_row(const TkOverlap *overlap, guint test, guint32 *shared) {
    tk_tile_run(overlap->index, (TkTests){&test, 1}, 0, overlap->index->size, shared);
}

/* The weighted Jaccard similarity of two tests with these weights, apart from some weight that both
 * are known to have; 1 if that is all. */
static inline double tk_similarity_of_weights(guint32 total, guint32 other_total, guint32 shared,
                                              guint32 left_out) {
    guint32 either = total + other_total - shared;
    return either > left_out ? (double)(shared - left_out) / (either - left_out) : 1;
}

/* `shared` is the row of `test`. */
static inline double tk_overlap_similarity(const TkOverlap *overlap, guint test, guint other,
                                           const guint32 *shared, guint32 left_out) {
    return tk_similarity_of_weights(tk_overlap_total(overlap, test),
                                    tk_overlap_total(overlap, other), shared[other], left_out);
}
