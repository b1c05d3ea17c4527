/* The weighted mean of several metrics. */
#pragma once

#include "measure/metrics/metric.h"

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
    gboolean weighs_by_pair; /* some metric has `has_data` */
} TkDistance;

/* Starts without metrics. `suite` must outlive it. */
TkDistance *tk_distance_new(const TkSuite *suite);
void tk_distance_free(TkDistance *distance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkDistance, tk_distance_free)

void tk_distance_add(TkDistance *distance, const TkMetric *metric, double weight);

/* As a metric's `measure`. Unless it is NULL, `of_terms` gets one such tile for each term. */
void tk_distance_tile(const TkDistance *distance, TkTests rows, TkTests others, double *combined,
                      double *of_terms);

/* The same numbers, reached in another order, may differ by this much. */
#define TK_ROUNDING_SLACK 1e-12
