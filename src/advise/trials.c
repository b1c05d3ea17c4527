#include "advise/trials.h"

#include "advise/clusters.h"
#include "advise/matrix.h"
#include "advise/redundancy.h"
#include "suite/error.h"

#include <math.h>

static const double containment_ladder[] = {0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32};
/* A height means something else with each weighting, so clusters are cut by percent merged. */
static const double cluster_ladder[] = {0, 2, 5, 10, 15, 20, 25, 30, 40, 50};

struct TkTrials {
    const TkSuite *suite;
    TkMethod usual;
    const char *const *keep;
    gboolean is_free[TK_MOST_WEIGHTS];
    TkElements *elements;              /* for containment */
    GArray *points;                    /* these two for clustering */
    double *matrices[TK_MOST_WEIGHTS]; /* NULL for a metric that is not free */
};

static void prepare_containment(TkTrials *trials) {
    trials->elements = tk_containment_elements(trials->suite, trials->usual.weights);
    for (guint32 element = 0; element < tk_elements_count(trials->elements); element++)
        trials->is_free[tk_elements_family(trials->elements, element)] = TRUE;
    trials->is_free[TK_FAMILY_COUNTS] |= trials->is_free[TK_FAMILY_ARCS];
    trials->is_free[TK_FAMILY_ARCS] = FALSE;
}

static void prepare_clustering(TkTrials *trials) {
    trials->points = tk_clusters_points(trials->suite, TRUE);
    for (guint index = 0; tk_metrics[index]; index++) {
        g_autoptr(TkDistance) distance = tk_distance_new(trials->suite);
        if (trials->usual.weights[index] > 0)
            tk_distance_add(distance, tk_metrics[index], 1);
        trials->is_free[index] = distance->terms->len > 0;
        if (trials->is_free[index])
            trials->matrices[index] = tk_matrix_new(distance, tk_tests_of(trials->points));
    }
}

TkTrials *tk_trials_new(const TkSuite *suite, const TkMethod *usual, const char *const *keep,
                        GError **error) {
    if (usual->kind == TK_METHOD_CLUSTER && tk_suite_size(suite) > TK_TRIAL_CLUSTER_LIMIT) {
        tk_fail(error, "the store has %u tests, and clustering can be learnt on at most %d",
                tk_suite_size(suite), TK_TRIAL_CLUSTER_LIMIT);
        return NULL;
    }
    TkTrials *trials = g_new(TkTrials, 1);
    *trials = (TkTrials){suite, *usual, keep};
    (usual->kind == TK_METHOD_CLUSTER ? prepare_clustering : prepare_containment)(trials);
    return trials;
}

void tk_trials_free(TkTrials *trials) {
    g_clear_pointer(&trials->elements, tk_elements_free);
    g_clear_pointer(&trials->points, g_array_unref);
    for (guint index = 0; index < TK_MOST_WEIGHTS; index++)
        tk_large_free(trials->matrices[index]);
    g_free(trials);
}

gboolean tk_trials_is_free(const TkTrials *trials, guint weight) {
    return trials->is_free[weight];
}

static void try_containment(TkTrials *trials, const double *weights, GArray *cuts) {
    TkRedundancyRule rules[1 + G_N_ELEMENTS(containment_ladder)];
    for (gsize index = 0; index < G_N_ELEMENTS(rules); index++)
        rules[index] =
            (TkRedundancyRule){index == 0 ? tk_method_threshold(&trials->usual, trials->suite)
                                          : containment_ladder[index - 1],
                               G_MAXUINT};
    tk_containment_reweigh(trials->elements, weights);
    g_autoptr(GPtrArray) flags = tk_redundancy_find(trials->suite, trials->elements, trials->keep,
                                                    rules, G_N_ELEMENTS(rules));
    for (guint index = 0; index < flags->len; index++)
        g_array_append_vals(cuts,
                            &(TkCut){rules[index].threshold, g_array_ref(flags->pdata[index])}, 1);
}

/* NULL if no metric has any weight. */
static double *combine(const TkTrials *trials, const double *weights) {
    gsize size = tk_pair_index(trials->points->len, 0);
    g_autofree double *combined = g_new0(double, size + 1);
    double total = 0;
    for (guint index = 0; index < TK_MOST_WEIGHTS; index++) {
        if (!trials->matrices[index])
            continue;
        total += weights[index];
        for (gsize pair = 0; pair < size; pair++)
            combined[pair] += weights[index] * trials->matrices[index][pair];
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

static void try_clustering(TkTrials *trials, const double *weights, GArray *cuts) {
    g_autofree double *matrix = combine(trials, weights);
    if (!matrix)
        return;
    g_autoptr(TkClusters) clusters =
        tk_clusters_of(trials->suite, trials->points, matrix, trials->usual.linkage);
    for (gsize index = 0; index <= G_N_ELEMENTS(cluster_ladder); index++) {
        TkCut cut = {index == 0 ? tk_method_threshold(&trials->usual, trials->suite)
                                : height_after(clusters, cluster_ladder[index - 1])};
        cut.flags = tk_clusters_flags(clusters, tk_clusters_merges_within(clusters, cut.threshold),
                                      trials->keep);
        g_array_append_val(cuts, cut);
    }
}

static void clear_cut(gpointer cut) {
    g_array_unref(((TkCut *)cut)->flags);
}

GArray *tk_trials_run(TkTrials *trials, const double *weights) {
    GArray *cuts = g_array_new(FALSE, FALSE, sizeof(TkCut));
    g_array_set_clear_func(cuts, clear_cut);
    (trials->elements ? try_containment : try_clustering)(trials, weights, cuts);
    return cuts;
}
