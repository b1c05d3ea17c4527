/* Hyperion's relation: the ordered pairs of tests for which a criterion holds on some pair of their
 * sequences. */
#pragma once

#include "measure/facts/criteria.h"

typedef struct {
    double score;
    guint32 first; /* the two sequences that give it */
    guint32 second;
} TkWitness;

typedef struct {
    guint first; /* tests */
    guint second;
    TkWitness least;
    TkWitness most;
} TkSimilarPair;

/* Returning FALSE ends the search. */
typedef gboolean (*TkPairVisitor)(const TkSimilarPair *pair, gpointer data);

/* Visits them in order, on the calling thread. `is_first` says for each test whether it may be the
 * first of a pair, or is NULL if all may. Fails, before any visit, if it would take too much
 * memory. */
gboolean tk_similarity_find(const TkSequences *sequences, const TkCriterion *criterion,
                            const gboolean *is_first, TkPairVisitor visit, gpointer data,
                            GError **error);
