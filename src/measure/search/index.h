/* Which of some tests, the members, hold each representative: an inverted index. It knows a member
 * by its position among them, which is the test's own number if all are members.
 *
 * A rare representative has a list of members. A common one has a column of bits, which is quicker
 * to add up. The columns are cut into panels of TK_PANEL_TESTS, which stay in the cache while rows
 * pass.
 *
 * Searches take one of two paths for each test, whichever is likely to be quicker. The dense one
 * adds up columns (tiles.h, scan.h), and the sparse one reads the lists of its rarest features
 * (prefix_filter.h). */
#pragma once

#include "measure/kernels/kernels.h"
#include "measure/search/shrink.h"

enum {
    TK_NO_COLUMN = 0 /* this one is empty in every panel */
};

typedef struct {
    const TkShrunk *shrunk;
    guint size;
    TkHolding *rows; /* for each member */
    /* For each element: */
    guint32 *counts; /* of the members that hold it; 0 unless it stands for some */
    guint32 *columns;
    guint32 *units;      /* in its weight, if it has a column */
    gsize *first_listed; /* and one more: where its list starts in `listed` */
    guint *listed;
    guint32 column_count;
    guint32 *column_elements;
    TkColumn *panels;
    TkColumn
        *summaries; /* panels again, whose tests are the panels: each holds what any member does */
} TkIndex;

/* `members` is a GArray of tests, or NULL for all. `shrunk` must outlive the result. */
TkIndex *tk_index_new(const TkShrunk *shrunk, const GArray *members);
void tk_index_free(TkIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkIndex, tk_index_free)

static inline const TkColumn *tk_index_panel(const TkIndex *index, guint member) {
    return index->panels + (gsize)(member / TK_PANEL_TESTS) * index->column_count;
}

static inline guint tk_index_panel_count(const TkIndex *index) {
    return (index->size + TK_PANEL_TESTS - 1) / TK_PANEL_TESTS;
}

static inline const TkColumn *tk_index_summary(const TkIndex *index, guint panel) {
    return index->summaries + (gsize)(panel / TK_PANEL_TESTS) * index->column_count;
}

/* Ascending. Empty for an element that has a column. */
static inline TkTests tk_index_list(const TkIndex *index, guint32 element) {
    const gsize *starts = index->first_listed + element;
    return (TkTests){index->listed + starts[0], (guint)(starts[1] - starts[0])};
}

/* The members from `first` on that hold a representative, in no order. They may be written to
 * `spare`, which has room for all members. */
TkTests tk_index_postings(const TkIndex *index, guint32 representative, guint first, guint *spare);

/* How many of some elements each member holds. They all have columns. `counts` has room for a panel
 * more than the members. */
void tk_index_count_held(const TkIndex *index, TkHolding elements, guint32 *counts);

/* The columns of some elements, as TkColumnGroup rows for tk_index_plan(). Neighbours mostly
 * share a group. */
GArray *tk_index_group_columns(const TkIndex *index, TkHolding elements);

static inline TkColumnPlan tk_index_plan(const TkIndex *index, const GArray *groups) {
    return (TkColumnPlan){(const void *)groups->data, groups->len, index->shrunk->universal_weight,
                          index->shrunk->unit};
}
