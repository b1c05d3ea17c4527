/* Which tests hold each element: the inverted index of a suite.
 *
 * Of elements that always come together, only the first, their leader, is indexed. A rare leader
 * has a list of tests. A common one has a column of bits, which is smaller and quicker to add up;
 * the columns are cut into panels of TK_PANEL_TESTS, which stay in the cache while rows pass by. */
#pragma once

#include "kernels/kernels.h"
#include "measure/elements.h"

enum {
    TK_NO_COLUMN = 0 /* this one is empty in every panel */
};

/* The arrays before `first_listed` have an entry for each element. */
typedef struct {
    const TkElements *elements;
    guint32 *counts;
    guint32 *leaders;
    guint32 *columns;    /* TK_NO_COLUMN but for common leaders that some test lacks */
    gsize *first_listed; /* and one more: where its list starts in `listed` */
    guint *listed;
    guint32 column_count;
    TkColumn *panels;
} TkHolders;

/* `elements` must outlive it. */
TkHolders *tk_holders_new(const TkElements *elements);
void tk_holders_free(TkHolders *holders);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkHolders, tk_holders_free)

static inline gboolean tk_holders_are_all(const TkHolders *holders, guint32 element) {
    return holders->counts[element] == holders->elements->test_count;
}

static inline const TkColumn *tk_holders_panel(const TkHolders *holders, guint test) {
    return holders->panels + (gsize)(test / TK_PANEL_TESTS) * holders->column_count;
}

/* A leader's holders from test `first` on. Those of a rare one ascend; others are written to
 * `spare`, which has room for every test. */
TkTests tk_holders_of(const TkHolders *holders, guint32 leader, guint first, guint *spare);
