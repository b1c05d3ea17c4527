/* The mean of ((a - b) / (a + b))^2 over the counts of the blocks that either test ran. */
#include "measure/metric.h"

static gpointer prepare(const TkSuite *suite) {
    return tk_suite_has_kind(suite, TK_KIND_BLOCK) ? (gpointer)suite : NULL;
}

static void measure(gconstpointer prepared, guint test, TkOthers others, double *distances) {
    const TkSuite *suite = prepared;
    const TkFeatureSet *own = tk_suite_test(suite, test)->profile.sets[TK_KIND_BLOCK];
    g_autofree double *own_counts = g_new0(double, tk_sites_count(suite->sites));
    for (gsize index = 0; index < tk_feature_set_size(own); index++)
        own_counts[tk_feature_site(own->features[index])] =
            (double)tk_feature_set_count_at(own, index);

    for (guint position = 0; position < others.count; position++) {
        guint other = others.tests[position];
        const TkFeatureSet *theirs = tk_suite_test(suite, other)->profile.sets[TK_KIND_BLOCK];
        gsize only_own = tk_feature_set_size(own);
        double sum = 0;
        for (gsize index = 0; index < tk_feature_set_size(theirs); index++) {
            double own_count = own_counts[tk_feature_site(theirs->features[index])];
            double their_count = (double)tk_feature_set_count_at(theirs, index);
            double spread = (own_count - their_count) / (own_count + their_count);
            sum += spread * spread;
            only_own -= own_count > 0;
        }
        distances[other] =
            tk_ratio(sum + (double)only_own, (double)(tk_feature_set_size(theirs) + only_own));
    }
}

const TkMetric tk_metric_data = {"data", "how often they run each block", 1, prepare, measure,
                                 NULL};
