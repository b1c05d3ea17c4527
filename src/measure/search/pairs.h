/* The pairs of tests that lie within some distance of each other. */
#pragma once

#include "measure/distance.h"

/* One test, and the later ones near it. */
typedef struct {
    guint test;
    TkTests others;
    /* For each of them the combined distance, and then one for each term. */
    const double *distances;
} TkNearPairs;

/* FALSE ends the search. */
typedef gboolean (*TkNearPairsVisitor)(const TkNearPairs *pairs, gpointer data);

/* Visits, in order, each of the ascending `tests` that has any such pair among them. The whole team
 * (measure/search/team.h) searches. */
void tk_pairs_within(const TkDistance *distance, TkTests tests, double most,
                     TkNearPairsVisitor visit, gpointer data);
