/* How differently two tests divide their runs of each branch among its successors.
 *
 * Both tests' shares of a branch add up to 1, so half the sum of their differences equals the sum
 * of the amounts by which one test's shares exceed the other's. That needs only one test's arcs to
 * be walked, and gives 1 for a branch that the other test never leaves. */
#include "measure/metrics/metric.h"
#include "measure/metrics/vectors.h"
#include "util/numbering.h"

typedef struct {
    guint32 arc; /* numbered over the suite */
    guint32 site;
    double share;
} Way;

typedef struct {
    GPtrArray *ways; /* for each test its Way rows, by site */
    TkVectors shares;
    TkVectors branches;
} Control;

static gsize read_shares(gconstpointer control, guint test, guint32 *arcs, double *shares) {
    const GArray *ways = ((const Control *)control)->ways->pdata[test];
    for (guint index = 0; index < ways->len; index++) {
        arcs[index] = g_array_index(ways, Way, index).arc;
        shares[index] = g_array_index(ways, Way, index).share;
    }
    return ways->len;
}

static gsize read_branches(gconstpointer control, guint test, guint32 *sites, double *ones) {
    const GArray *ways = ((const Control *)control)->ways->pdata[test];
    gsize count = 0;
    guint32 last_site = TK_NO_SITE;
    for (guint index = 0; index < ways->len; index++) {
        guint32 site = g_array_index(ways, Way, index).site;
        sites[count] = site;
        ones[count] = 1;
        count += site != last_site;
        last_site = site;
    }
    return count;
}

static void add_ways(GArray *ways, const TkFeatureSet *arcs, TkNumbering *numbers,
                     const guint *successors) {
    for (gsize start = 0, end = 0; start < tk_feature_set_size(arcs); start = end) {
        guint32 site = tk_feature_site(arcs->features[start]);
        double total = 0;
        for (; end < arcs->size && tk_feature_site(arcs->features[end]) == site; end++)
            total += (double)tk_feature_set_count_at(arcs, end);
        for (gsize index = start; index < end && successors[site] > 1; index++) {
            Way way = {tk_numbering_add(numbers, arcs->features[index]), site,
                       (double)tk_feature_set_count_at(arcs, index) / total};
            g_array_append_val(ways, way);
        }
    }
}

static gpointer prepare(const TkSuite *suite) {
    if (!tk_suite_has_kind(suite, TK_KIND_ARC))
        return NULL;
    g_autoptr(TkNumbering) numbers = tk_numbering_new();
    g_autofree guint *successors = g_new0(guint, tk_sites_count(suite->sites));
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        const TkFeatureSet *arcs = tk_suite_test(suite, test)->profile.sets[TK_KIND_ARC];
        for (gsize index = 0; index < tk_feature_set_size(arcs); index++) {
            guint32 known = tk_numbering_size(numbers);
            successors[tk_feature_site(arcs->features[index])] +=
                tk_numbering_add(numbers, arcs->features[index]) == known;
        }
    }
    Control *control = g_new(Control, 1);
    *control = (Control){g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                         {control, tk_numbering_size(numbers), 0, read_shares},
                         {control, tk_sites_count(suite->sites), 0, read_branches}};
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        GArray *ways = g_array_new(FALSE, FALSE, sizeof(Way));
        add_ways(ways, tk_suite_test(suite, test)->profile.sets[TK_KIND_ARC], numbers, successors);
        g_ptr_array_add(control->ways, ways);
        control->shares.longest = control->branches.longest =
            MAX(control->shares.longest, ways->len);
    }
    return control;
}

static void measure(gconstpointer prepared, TkTests rows, TkTests others, double *distances) {
    const Control *control = prepared;
    TkLaneKernel excess = tk_kernels()->excess;
    g_auto(TkVectorSums) shares = tk_vectors_sum(&control->shares, excess, rows, others);
    g_auto(TkVectorSums) branches = tk_vectors_sum(&control->branches, excess, rows, others);
    for (gsize pair = 0; pair < (gsize)rows.count * others.count; pair++)
        distances[pair] =
            MIN(tk_ratio(shares.sums[pair] + branches.only_own[pair], branches.in_either[pair]), 1);
}

static void release(gpointer control) {
    g_ptr_array_unref(((Control *)control)->ways);
    g_free(control);
}

const TkMetric tk_metric_control = {
    "control", "how often they go each way at a branch", 1, prepare, measure, release};
