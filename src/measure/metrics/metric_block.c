/* The Jaccard distance on executed blocks. */
#include "measure/metrics/jaccard.h"
#include "measure/metrics/metric.h"

static gpointer prepare(const TkSuite *suite) {
    return tk_jaccard_of_kind(suite, TK_KIND_BLOCK);
}

const TkMetric tk_metric_block = {"block", "the blocks that they run", 1,
                                  prepare, tk_jaccard_measure,         tk_jaccard_free};
