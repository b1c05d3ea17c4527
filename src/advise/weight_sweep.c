#include "advise/weight_sweep.h"

#include "advise/clusters.h"
#include "advise/matrix.h"
#include "advise/redundancy.h"
#include "util/error.h"

#include <math.h>

static const double containment_ladder[] = {0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32};
/* A height means something else with each weighting, so clusters are cut by percent merged. */
static const double cluster_ladder[] = {0, 2, 5, 10, 15, 20, 25, 30, 40, 50};

struct TkWeightSweep {
    const TkSuite *suite;
    TkMethod usual;
    const char *const *keep;
    gboolean is_free[TK_MOST_WEIGHTS];
    TkElements *elements;              /* for containment */
    GArray *points;                    /* these two for clustering */
    double *matrices[TK_MOST_WEIGHTS]; /* NULL for a metric that is not free */
};

static void prepare_containment(TkWeightSweep *sweep) {
    sweep->elements = tk_containment_elements(sweep->suite, sweep->usual.weights);
    for (guint32 element = 0; element < tk_elements_count(sweep->elements); element++)
        sweep->is_free[tk_elements_family(sweep->elements, element)] = TRUE;
    sweep->is_free[TK_FAMILY_COUNTS] |= sweep->is_free[TK_FAMILY_ARCS];
    sweep->is_free[TK_FAMILY_ARCS] = FALSE;
}

static void prepare_clustering(TkWeightSweep *sweep) {
    sweep->points = tk_clusters_points(sweep->suite, TRUE);
    for (guint index = 0; tk_metrics[index]; index++) {
        g_autoptr(TkDistance) distance = tk_distance_new(sweep->suite);
        if (sweep->usual.weights[index] > 0)
            tk_distance_add(distance, tk_metrics[index], 1);
        sweep->is_free[index] = distance->terms->len > 0;
        if (sweep->is_free[index])
            sweep->matrices[index] = tk_matrix_new(distance, tk_tests_of(sweep->points));
    }
}

TkWeightSweep *tk_weight_sweep_new(const TkSuite *suite, const TkMethod *usual,
                                   const char *const *keep, GError **error) {
    if (usual->kind == TK_METHOD_CLUSTER && tk_suite_size(suite) > TK_SWEEP_CLUSTER_LIMIT) {
        tk_fail(error, "the store has %u tests, and clustering can be learnt on at most %d",
                tk_suite_size(suite), TK_SWEEP_CLUSTER_LIMIT);
        return NULL;
    }
    TkWeightSweep *sweep = g_new(TkWeightSweep, 1);
    *sweep = (TkWeightSweep){suite, *usual, keep};
    (usual->kind == TK_METHOD_CLUSTER ? prepare_clustering : prepare_containment)(sweep);
    return sweep;
}

void tk_weight_sweep_free(TkWeightSweep *sweep) {
    g_clear_pointer(&sweep->elements, tk_elements_free);
    g_clear_pointer(&sweep->points, g_array_unref);
    for (guint index = 0; index < TK_MOST_WEIGHTS; index++)
        tk_large_free(sweep->matrices[index]);
    g_free(sweep);
}

gboolean tk_weight_sweep_is_free(const TkWeightSweep *sweep, guint weight) {
    return sweep->is_free[weight];
}

static void try_containment(TkWeightSweep *sweep, const double *weights, GArray *cuts) {
    TkRedundancyRule rules[1 + G_N_ELEMENTS(containment_ladder)];
    for (gsize index = 0; index < G_N_ELEMENTS(rules); index++)
        rules[index] =
            (TkRedundancyRule){index == 0 ? tk_method_threshold(&sweep->usual, sweep->suite)
                                          : containment_ladder[index - 1],
                               G_MAXUINT};
    tk_containment_reweigh(sweep->elements, weights);
    g_autoptr(GPtrArray) flags = tk_redundancy_find(sweep->suite, sweep->elements, sweep->keep,
                                                    NULL, rules, G_N_ELEMENTS(rules));
    for (guint index = 0; index < flags->len; index++)
        g_array_append_vals(cuts,
                            &(TkCut){rules[index].threshold, g_array_ref(flags->pdata[index])}, 1);
}

/* NULL if no metric has any weight. */
static double *combine(const TkWeightSweep *sweep, const double *weights) {
    gsize size = tk_pair_index(sweep->points->len, 0);
    g_autofree double *combined = g_new0(double, size + 1);
    double total = 0;
    for (guint index = 0; index < TK_MOST_WEIGHTS; index++) {
        if (!sweep->matrices[index])
            continue;
        total += weights[index];
        for (gsize pair = 0; pair < size; pair++)
            combined[pair] += weights[index] * sweep->matrices[index][pair];
    }
    for (gsize pair = 0; pair < size; pair++)
        combined[pair] = tk_ratio(combined[pair], total);
    return total > 0 ? g_steal_pointer(&combined) : NULL;
}

/* Rounded up to a number that reads well in the settings. */
static double height_after(const TkClusters *clusters, double percent) {
    const double precision = 1e6;
    guint count = (guint)(clusters->merges->len * percent / 100);
    double height = count > 0 ? g_array_index(clusters->merges, TkMerge, count - 1).height : 0;
    return ceil(height * precision) / precision;
}

static void try_clustering(TkWeightSweep *sweep, const double *weights, GArray *cuts) {
    g_autofree double *matrix = combine(sweep, weights);
    if (!matrix)
        return;
    g_autoptr(TkClusters) clusters =
        tk_clusters_of(sweep->suite, sweep->points, matrix, sweep->usual.linkage);
    for (gsize index = 0; index <= G_N_ELEMENTS(cluster_ladder); index++) {
        TkCut cut = {index == 0 ? tk_method_threshold(&sweep->usual, sweep->suite)
                                : height_after(clusters, cluster_ladder[index - 1])};
        cut.flags = tk_clusters_flags(clusters, tk_clusters_merges_within(clusters, cut.threshold),
                                      sweep->keep);
        g_array_append_val(cuts, cut);
    }
}

static void clear_cut(gpointer cut) {
    g_array_unref(((TkCut *)cut)->flags);
}

GArray *tk_weight_sweep_run(TkWeightSweep *sweep, const double *weights) {
    GArray *cuts = g_array_new(FALSE, FALSE, sizeof(TkCut));
    g_array_set_clear_func(cuts, clear_cut);
    (sweep->elements ? try_containment : try_clustering)(sweep, weights, cuts);
    return cuts;
}
