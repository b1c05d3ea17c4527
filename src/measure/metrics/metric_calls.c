/* The Jaccard distance between tests on the methods that they call, over all their traces. */
#include "measure/metrics/jaccard.h"
#include "measure/metrics/metric.h"

static gpointer prepare(const TkSuite *suite) {
    return tk_jaccard_of_kind(suite, TK_KIND_CALL);
}

const TkMetric tk_metric_calls = {
    "calls",         "the methods that they call", 1, prepare, tk_jaccard_measure,
    tk_jaccard_free, tk_jaccard_has_data};
