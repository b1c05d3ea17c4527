/* Finds the few tests that may lack little of one test, without a look at the rest. It is exact: it
 * passes some that lack more, but misses none. */
#pragma once

#include "measure/overlap.h"

typedef enum {
    TK_PATH_QUICKEST,
    TK_PATH_DENSE,  /* never sieve */
    TK_PATH_SPARSE, /* sieve wherever that is possible */
} TkPath;

/* For the whole process. Every path gives the same results. */
void tk_sieve_choose(TkPath path);

typedef struct {
    guint test;
    guint32 limit; /* the most of its weight that another may lack */
    guint first;   /* earlier tests are not wanted */
    const gboolean *is_wanted;
} TkSieveQuery;

/* Appends them to `candidates`, in no order. Returns FALSE if measuring against all tests is
 * quicker, or the only way. Safe on several threads. */
gboolean tk_sieve(const TkOverlap *overlap, TkSieveQuery query, GArray *candidates);

/* Orders a GArray of tests so that those with the same candidates follow each other, and find them
 * in the cache. */
void tk_sieve_order(const TkOverlap *overlap, GArray *tests);
