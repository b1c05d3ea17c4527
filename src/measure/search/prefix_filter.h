/* Finds the few members of an index that may lack little of one test, without a look at the rest.
 * It is exact: it passes some that lack more, but misses none. */
#pragma once

#include "measure/search/tiles.h"

typedef enum {
    TK_PATH_QUICKEST,
    TK_PATH_DENSE,  /* never filter by prefix */
    TK_PATH_SPARSE, /* filter by prefix wherever that is possible */
} TkPath;

/* For the whole process. Every path gives the same results. */
void tk_search_path_choose(TkPath path);

typedef struct {
    guint test;
    guint32 limit; /* the most of its weight that a member may lack */
    guint first;   /* earlier members are not wanted */
    const gboolean *is_wanted;
    double other_time; /* that the caller's other way takes, in nanoseconds */
} TkPrefixQuery;

/* Appends them to `candidates`, in no order. Returns FALSE if the other way is quicker, or the only
 * one. Safe on several threads. */
gboolean tk_prefix_filter(const TkIndex *index, TkPrefixQuery query, GArray *candidates);
