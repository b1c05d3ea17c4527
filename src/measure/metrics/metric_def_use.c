/* The Jaccard distance on exercised pairs of a definition and a use. */
#include "measure/metrics/jaccard.h"
#include "measure/metrics/metric.h"

static gpointer prepare(const TkSuite *suite) {
    return tk_jaccard_of_kind(suite, TK_KIND_DEF_USE);
}

const TkMetric tk_metric_def_use = {
    "def-use",      "where the values that they use come from", 1, prepare, tk_jaccard_measure,
    tk_jaccard_free};
