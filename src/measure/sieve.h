/* Finds the few members of an index that may lack little of one test, without a look at the rest.
 * It is exact: it passes some that lack more, but misses none. */
#pragma once

#include "measure/tiles.h"

typedef enum {
    TK_PATH_QUICKEST,
    TK_PATH_DENSE,  /* never sieve */
    TK_PATH_SPARSE, /* sieve wherever that is possible */
} TkPath;

/* For the whole process. Every path gives the same results. */
void tk_sieve_choose(TkPath path);

typedef struct {
    guint test;
    guint32 limit; /* the most of its weight that a member may lack */
    guint first;   /* earlier members are not wanted */
    const gboolean *is_wanted;
    double other_time; /* that the caller's other way takes, in nanoseconds */
} TkSieveQuery;

/* Appends them to `candidates`, in no order. Returns FALSE if the other way is quicker, or the only
 * one. Safe on several threads. */
gboolean tk_sieve(const TkIndex *index, TkSieveQuery query, GArray *candidates);
