#include "advise/coverage_alone.h"

#include "advise/linkage.h"
#include "advise/redundancy.h"
#include "advise/standing.h"
#include "measure/overlap.h"
#include "suite/error.h"

struct TkCoverageAlone {
    GArray *tests; /* the sound ones, which are the points */
    guint *ranks;
    TkElements *blocks;
    TkOverlap *overlap;
    GArray *merges;
};

static guint test_at(const TkCoverageAlone *baseline, guint point) {
    return g_array_index(baseline->tests, guint, point);
}

static void measure_distances(const TkCoverageAlone *baseline, guint suite_size, float *distances) {
#pragma omp parallel for schedule(dynamic, 16)
    for (guint point = 0; point < baseline->tests->len; point++) {
        guint32 *shared = g_new(guint32, suite_size);
        tk_overlap_row(baseline->overlap, test_at(baseline, point), shared);
        for (guint other = 0; other < point; other++) {
            double both = shared[test_at(baseline, other)];
            double either = (double)tk_overlap_total(baseline->overlap, test_at(baseline, point)) +
                            tk_overlap_total(baseline->overlap, test_at(baseline, other)) - both;
            distances[tk_pair_index(point, other)] = either > 0 ? (float)(1 - both / either) : 0;
        }
        g_free(shared);
    }
}

static gboolean has_blocks(const TkSuite *suite) {
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (tk_feature_set_size(tk_suite_test(suite, test)->profile.sets[TK_KIND_BLOCK]) > 0)
            return TRUE;
    }
    return FALSE;
}

TkCoverageAlone *tk_coverage_alone_new(const TkSuite *suite, GError **error) {
    if (tk_suite_size(suite) > TK_COVERAGE_ALONE_LIMIT) {
        tk_fail(error, "the store has %u tests, and coverage alone can be scored on at most %d",
                tk_suite_size(suite), TK_COVERAGE_ALONE_LIMIT);
        return NULL;
    }
    TkCoverageAlone *baseline = g_new(TkCoverageAlone, 1);
    baseline->tests = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (tk_standing(tk_suite_test(suite, test)) == TK_STANDING_SOUND)
            g_array_append_val(baseline->tests, test);
    }
    baseline->ranks = tk_preference_ranks(suite);
    baseline->blocks = tk_elements_new(tk_suite_size(suite));
    tk_elements_add_kind(baseline->blocks, suite, has_blocks(suite) ? TK_KIND_BLOCK : TK_KIND_ARC,
                         0, 1);
    baseline->overlap = tk_overlap_new(baseline->blocks);

    guint points = baseline->tests->len;
    g_autofree float *distances = g_new(float, tk_pair_index(points + 1, 0));
    measure_distances(baseline, tk_suite_size(suite), distances);
    baseline->merges = tk_linkage(distances, points);
    return baseline;
}

void tk_coverage_alone_free(TkCoverageAlone *baseline) {
    g_array_unref(baseline->tests);
    g_free(baseline->ranks);
    tk_overlap_free(baseline->overlap);
    tk_elements_free(baseline->blocks);
    g_array_unref(baseline->merges);
    g_free(baseline);
}

static gboolean represents_better(const TkCoverageAlone *baseline, guint test, guint other) {
    guint32 blocks = tk_overlap_total(baseline->overlap, test);
    guint32 other_blocks = tk_overlap_total(baseline->overlap, other);
    return blocks != other_blocks ? blocks > other_blocks
                                  : baseline->ranks[test] < baseline->ranks[other];
}

GArray *tk_coverage_alone_flags(const TkCoverageAlone *baseline, guint count) {
    guint points = baseline->tests->len;
    g_autofree guint *cluster = tk_linkage_cut(baseline->merges, points, count);
    g_autofree guint *representative = g_new(guint, points);
    for (guint point = 0; point < points; point++) {
        guint test = test_at(baseline, point);
        /* A cluster is named by its lowest point, which therefore comes first. */
        if (cluster[point] == point ||
            represents_better(baseline, test, representative[cluster[point]]))
            representative[cluster[point]] = test;
    }
    GArray *flags = g_array_new(FALSE, FALSE, sizeof(TkFlag));
    for (guint point = 0; point < points; point++) {
        TkFlag flag = {test_at(baseline, point), representative[cluster[point]]};
        if (flag.test != flag.keeper)
            g_array_append_val(flags, flag);
    }
    return flags;
}
