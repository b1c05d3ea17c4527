/* The weighted mean of several metrics. */
#pragma once

#include "measure/metric.h"

enum {
    TK_LARGEST_METRIC_WEIGHT = 1000000
};

typedef struct {
    const TkMetric *metric;
    double weight;
    gpointer prepared;
} TkTerm;

typedef struct {
    const TkSuite *suite;
    GArray *terms;     /* of TkTerm: the metrics that the suite has data for */
    GString *left_out; /* the names of the others */
    double total_weight;
    guint *all; /* 0, 1, 2, ... */
} TkDistance;

/* Starts without metrics. `suite` must outlive it. */
TkDistance *tk_distance_new(const TkSuite *suite);
void tk_distance_free(TkDistance *distance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkDistance, tk_distance_free)

void tk_distance_add(TkDistance *distance, const TkMetric *metric, double weight);

/* The distances from `test` to each test from `first` on, in rows as long as the suite: first the
 * combined one, then one for each term. The caller frees them. Safe on several threads. */
double *tk_distance_rows(const TkDistance *distance, guint test, guint first);
/* The same for any tests. */
double *tk_distance_rows_among(const TkDistance *distance, guint test, TkOthers others);

/* The same numbers, reached in another order, may differ by this much. */
#define TK_ROUNDING_SLACK 1e-12
