/* Hierarchical clusters of tests, each with the test that represents it. */
#pragma once

#include "advise/linkage.h"
#include "advise/redundancy.h"
#include "measure/distance.h"

#define TK_DEFAULT_CUT 0.1

typedef struct {
    const TkSuite *suite;
    GArray *tests;  /* of guint: those that were clustered, in order. They are the points */
    GArray *merges; /* of TkMerge */
} TkClusters;

/* With `only_eligible`, leaves out the tests that may neither be flagged nor cover another. It can
 * only be cut up to `height`, and needs the less memory the lower that is. */
TkClusters *tk_clusters_new(const TkDistance *distance, TkLinkage linkage, gboolean only_eligible,
                            double height, GError **error);
/* The baseline that decisions are scored against: the tree of the eligible tests, up to at least so
 * many merges. */
TkClusters *tk_clusters_by_coverage(const TkSuite *suite, guint merge_count, GError **error);
void tk_clusters_free(TkClusters *clusters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkClusters, tk_clusters_free)

/* The same from a matrix (advise/matrix.h). The second overwrites it, and shares `points`. */
GArray *tk_clusters_points(const TkSuite *suite, gboolean only_eligible);
TkClusters *tk_clusters_of(const TkSuite *suite, GArray *points, double *matrix, TkLinkage linkage);

/* The number of merges at or below a height. */
guint tk_clusters_merges_within(const TkClusters *clusters, double height);

/* For each point, the test that represents its cluster after `merge_count` merges: the one with the
 * most blocks, and of those the best ranked. The caller frees the array. */
guint *tk_clusters_representatives(const TkClusters *clusters, guint merge_count);

/* SPIRiT's redundant tests, as TkFlag rows: all but each cluster's representative, fixtures and
 * those that `keep` matches. */
GArray *tk_clusters_flags(const TkClusters *clusters, guint merge_count, const char *const *keep);
/* As tk_redundancy_find(), by clusters. */
GPtrArray *tk_clusters_find(const TkDistance *distance, TkLinkage linkage, const char *const *keep,
                            const TkRedundancyRule *rules, guint rule_count, GError **error);
