/* Tests as sparse vectors of numbers, for the metrics that go by counts. The tests of a tile lie
 * side by side, so that one vector instruction serves several pairs. */
#pragma once

#include "measure/kernels/kernels.h"
#include "measure/tests.h"

typedef struct {
    gconstpointer data;
    guint32 key_count;
    gsize longest;
    /* Writes a test's keys and its positive values, at most `longest`, and returns how many. */
    gsize (*read)(gconstpointer data, guint test, guint32 *keys, double *values);
} TkVectors;

/* Each has an entry for each pair, as in tk_tile(). */
typedef struct {
    double *sums;       /* of the kernel's term, over the other test's keys */
    guint32 *only_own;  /* the number of keys that the other test lacks */
    guint32 *in_either; /* and that either has */
} TkVectorSums;

void tk_vector_sums_clear(TkVectorSums *sums);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkVectorSums, tk_vector_sums_clear)

TkVectorSums tk_vectors_sum(const TkVectors *vectors, TkLaneKernel kernel, TkTests rows,
                            TkTests others);
