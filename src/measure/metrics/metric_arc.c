/* The Jaccard distance on executed arcs. */
#include "measure/metrics/jaccard.h"
#include "measure/metrics/metric.h"

static gpointer prepare(const TkSuite *suite) {
    return tk_jaccard_of_kind(suite, TK_KIND_ARC);
}

const TkMetric tk_metric_arc = {
    "arc",          "the branches and jumps that they take", 1, prepare, tk_jaccard_measure,
    tk_jaccard_free};
