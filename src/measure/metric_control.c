/* How differently two tests divide their runs of each branch among its successors.
 *
 * Both tests' shares of a branch add up to 1, so half the sum of their differences equals the sum
 * of the amounts by which one test's shares exceed the other's. That needs only one test's arcs to
 * be walked, and gives 1 for a branch that the other test never leaves. */
#include "measure/metric.h"
#include "suite/numbering.h"

typedef struct {
    guint32 arc; /* numbered over the suite */
    guint32 site;
    double share;
} Way;

typedef struct {
    const TkSuite *suite;
    guint32 arc_count;
    GPtrArray *ways; /* for each test its Way rows, by site */
} Control;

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
    *control = (Control){suite, tk_numbering_size(numbers),
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        GArray *ways = g_array_new(FALSE, FALSE, sizeof(Way));
        add_ways(ways, tk_suite_test(suite, test)->profile.sets[TK_KIND_ARC], numbers, successors);
        g_ptr_array_add(control->ways, ways);
    }
    return control;
}

static void measure(gconstpointer prepared, guint test, TkOthers others, double *distances) {
    const Control *control = prepared;
    g_autofree double *own_shares = g_new0(double, control->arc_count);
    g_autofree guint8 *is_own_branch = g_new0(guint8, tk_sites_count(control->suite->sites));
    const GArray *own = control->ways->pdata[test];
    guint own_branches = 0;
    for (guint index = 0; index < own->len; index++) {
        Way way = g_array_index(own, Way, index);
        own_shares[way.arc] = way.share;
        own_branches += !is_own_branch[way.site];
        is_own_branch[way.site] = TRUE;
    }

    for (guint position = 0; position < others.count; position++) {
        guint other = others.tests[position];
        const GArray *theirs = control->ways->pdata[other];
        guint their_branches = 0;
        guint only_own = own_branches;
        guint32 last_site = G_MAXUINT32;
        double sum = 0;
        for (guint index = 0; index < theirs->len; index++) {
            Way way = g_array_index(theirs, Way, index);
            guint is_new_branch = way.site != last_site;
            last_site = way.site;
            their_branches += is_new_branch;
            only_own -= is_new_branch & is_own_branch[way.site];
            sum += way.share - MIN(way.share, own_shares[way.arc]);
        }
        distances[other] = MIN(tk_ratio(sum + only_own, their_branches + only_own), 1);
    }
}

static void release(gpointer control) {
    g_ptr_array_unref(((Control *)control)->ways);
    g_free(control);
}

const TkMetric tk_metric_control = {
    "control", "how often they go each way at a branch", 1, prepare, measure, release};
