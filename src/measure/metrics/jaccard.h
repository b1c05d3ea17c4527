/* The Jaccard distance between sets, in the shape of a TkMetric. */
#pragma once

#include "measure/metrics/metric.h"
#include "measure/search/overlap.h"

typedef struct {
    TkElements *elements;
    TkOverlap *overlap;
} TkJaccard;

/* Takes `elements`, which must all have weight 1. */
TkJaccard *tk_jaccard_new(TkElements *elements);
/* NULL if no test has a feature of that kind. */
TkJaccard *tk_jaccard_of_kind(const TkSuite *suite, TkKind kind);
gboolean tk_jaccard_has_data(gconstpointer jaccard, guint test);
void tk_jaccard_free(gpointer jaccard);

void tk_jaccard_measure(gconstpointer jaccard, TkTests rows, TkTests others, double *distances);

/* Then what it prepares is a TkJaccard. */
static inline gboolean tk_metric_is_jaccard(const TkMetric *metric) {
    return metric->measure == tk_jaccard_measure;
}
