/* The mean of ((a - b) / (a + b))^2 over the counts of the blocks that either test ran. */
#include "measure/metrics/metric.h"
#include "measure/metrics/vectors.h"

static gsize read_counts(gconstpointer suite, guint test, guint32 *sites, double *counts) {
    const TkFeatureSet *blocks = tk_suite_test(suite, test)->profile.sets[TK_KIND_BLOCK];
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        sites[index] = tk_feature_site(blocks->features[index]);
        counts[index] = (double)tk_feature_set_count_at(blocks, index);
    }
    return tk_feature_set_size(blocks);
}

static gpointer prepare(const TkSuite *suite) {
    TkVectors vectors = {suite, tk_sites_count(suite->sites), 0, read_counts};
    for (guint test = 0; test < tk_suite_size(suite); test++)
        vectors.longest =
            MAX(vectors.longest,
                tk_feature_set_size(tk_suite_test(suite, test)->profile.sets[TK_KIND_BLOCK]));
    return vectors.longest > 0 ? g_memdup2(&vectors, sizeof vectors) : NULL;
}

static void measure(gconstpointer vectors, TkTests rows, TkTests others, double *distances) {
    g_auto(TkVectorSums) blocks = tk_vectors_sum(vectors, tk_kernels()->spread, rows, others);
    for (gsize pair = 0; pair < (gsize)rows.count * others.count; pair++)
        distances[pair] =
            tk_ratio(blocks.sums[pair] + blocks.only_own[pair], blocks.in_either[pair]);
}

const TkMetric tk_metric_data = {"data", "how often they run each block", 1, prepare, measure,
                                 g_free};
