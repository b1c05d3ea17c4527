#include "advise/clusters.h"

#include "advise/eligibility.h"
#include "advise/merges.h"
#include "util/error.h"

static guint test_at(const TkClusters *clusters, guint point) {
    return g_array_index(clusters->tests, guint, point);
}

GArray *tk_clusters_points(const TkSuite *suite, gboolean only_eligible) {
    GArray *points = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (!only_eligible || tk_eligibility(tk_suite_test(suite, test)) == TK_ELIGIBLE)
            g_array_append_val(points, test);
    }
    return points;
}

TkClusters *tk_clusters_of(const TkSuite *suite, GArray *points, double *matrix,
                           TkLinkage linkage) {
    TkClusters *clusters = g_new(TkClusters, 1);
    *clusters =
        (TkClusters){suite, g_array_ref(points), tk_linkage(matrix, points->len, NULL, linkage)};
    return clusters;
}

TkClusters *tk_clusters_new(const TkDistance *distance, TkLinkage linkage, gboolean only_eligible,
                            double height, GError **error) {
    g_autoptr(GArray) points = tk_clusters_points(distance->suite, only_eligible);
    GArray *merges = tk_merges_within(distance, tk_tests_of(points), linkage, height, error);
    if (!merges)
        return NULL;
    TkClusters *clusters = g_new(TkClusters, 1);
    *clusters = (TkClusters){distance->suite, g_steal_pointer(&points), merges};
    return clusters;
}

TkClusters *tk_clusters_by_coverage(const TkSuite *suite, guint merge_count, GError **error) {
    g_autoptr(TkDistance) distance = tk_distance_new(suite);
    const TkMetric *const metrics[] = {&tk_metric_block, &tk_metric_arc, &tk_metric_calls,
                                       &tk_metric_endpoints};
    for (gsize index = 0; distance->terms->len == 0 && index < G_N_ELEMENTS(metrics); index++)
        tk_distance_add(distance, metrics[index], 1);
    /* The lower the cut, the smaller the parts that need a matrix. */
    const double heights[] = {0.05, 0.1, 0.2, 0.4, 1};
    for (const double *height = heights;; height++) {
        g_autoptr(TkClusters) clusters =
            tk_clusters_new(distance, TK_LINKAGE_COMPLETE, TRUE, *height, NULL);
        if (!clusters)
            break;
        if (*height == 1 || tk_clusters_merges_within(clusters, *height) >= merge_count)
            return g_steal_pointer(&clusters);
    }
    tk_fail(error,
            "the baseline by coverage alone needs memory for every pair of the %u tests, and "
            "too little is free: --order and --budget are scored without it",
            tk_suite_size(suite));
    return NULL;
}

void tk_clusters_free(TkClusters *clusters) {
    g_array_unref(clusters->tests);
    g_array_unref(clusters->merges);
    g_free(clusters);
}

guint tk_clusters_merges_within(const TkClusters *clusters, double height) {
    guint count = 0;
    while (count < clusters->merges->len &&
           g_array_index(clusters->merges, TkMerge, count).height <= height + TK_ROUNDING_SLACK)
        count++;
    return count;
}

/* Where a profile has no blocks, the first kind that it has stands in. */
static gsize size_of(const TkSuite *suite, guint test) {
    gsize size = 0;
    for (gsize index = 0; size == 0 && index < G_N_ELEMENTS(tk_coverage_kinds); index++)
        size =
            tk_feature_set_size(tk_suite_test(suite, test)->profile.sets[tk_coverage_kinds[index]]);
    return size;
}

guint *tk_clusters_representatives(const TkClusters *clusters, guint merge_count) {
    const TkSuite *suite = clusters->suite;
    guint points = clusters->tests->len;
    g_autofree guint *ranks = tk_preference_ranks(suite);
    g_autofree guint *cluster = tk_linkage_cut(clusters->merges, points, merge_count);
    guint *representatives = g_memdup2(clusters->tests->data, points * sizeof(guint));
    for (guint point = 0; point < points; point++) {
        guint test = test_at(clusters, point);
        guint *best = &representatives[cluster[point]];
        if (size_of(suite, test) != size_of(suite, *best)
                ? size_of(suite, test) > size_of(suite, *best)
                : ranks[test] < ranks[*best])
            *best = test;
    }
    for (guint point = 0; point < points; point++)
        representatives[point] = representatives[cluster[point]];
    return representatives;
}

GArray *tk_clusters_flags(const TkClusters *clusters, guint merge_count, const char *const *keep) {
    g_autofree guint *representatives = tk_clusters_representatives(clusters, merge_count);
    GArray *flags = g_array_new(FALSE, FALSE, sizeof(TkFlag));
    for (guint point = 0; point < clusters->tests->len; point++) {
        TkFlag flag = {test_at(clusters, point), representatives[point]};
        if (flag.test != flag.keeper &&
            !tk_redundancy_is_pinned(tk_suite_test(clusters->suite, flag.test), keep))
            g_array_append_val(flags, flag);
    }
    return flags;
}

/* A merge flags at most one test more, and none if that test must stay. */
static GArray *flags_by_rule(const TkClusters *clusters, TkRedundancyRule rule,
                             const char *const *keep) {
    guint most_merges = tk_clusters_merges_within(clusters, rule.threshold);
    for (guint merges = MIN(most_merges, rule.most_flags);;) {
        g_autoptr(GArray) flags = tk_clusters_flags(clusters, merges, keep);
        if (merges == most_merges || flags->len >= rule.most_flags)
            return g_steal_pointer(&flags);
        merges = MIN(most_merges, merges + rule.most_flags - flags->len);
    }
}

GPtrArray *tk_clusters_find(const TkDistance *distance, TkLinkage linkage, const char *const *keep,
                            const TkRedundancyRule *rules, guint rule_count, GError **error) {
    double height = 0;
    for (guint index = 0; index < rule_count; index++)
        height = MAX(height, rules[index].threshold);
    g_autoptr(TkClusters) clusters = tk_clusters_new(distance, linkage, TRUE, height, error);
    if (!clusters)
        return NULL;
    GPtrArray *results = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint index = 0; index < rule_count; index++)
        g_ptr_array_add(results, flags_by_rule(clusters, rules[index], keep));
    return results;
}
