/* The Jaccard distance on the pairs of blocks that share a time slice.
 *
 * Where there are too many pairs, blocks are dealt into buckets by a hash of their names, and only
 * pairs within a bucket count. Every pair has the same chance, all tests sample the same pairs, and
 * the rest are never listed. */
#include "measure/metrics/jaccard.h"
#include "measure/metrics/metric.h"

enum {
    PAIRS_FOR_ANY_SUITE = 1 << 22,
    PAIRS_FOR_EACH_TEST = 1 << 13,
};

static guint32 count_buckets(const TkSuite *suite) {
    double pairs = 0;
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        const GPtrArray *slices = tk_suite_test(suite, test)->profile.slices;
        for (guint index = 0; slices && index < slices->len; index++) {
            double width = (double)tk_feature_set_size(slices->pdata[index]);
            pairs += width * (width - 1) / 2;
        }
    }
    double budget = PAIRS_FOR_ANY_SUITE + (double)PAIRS_FOR_EACH_TEST * tk_suite_size(suite);
    return 1 + (guint32)(pairs / budget);
}

static guint32 *deal_sites(const TkSites *sites, guint32 bucket_count) {
    const guint32 golden_ratio = 0x9e3779b1;
    guint32 *buckets = g_new(guint32, tk_sites_count(sites));
    for (guint32 site = 0; site < tk_sites_count(sites); site++) {
        guint32 hash = g_str_hash(tk_sites_get(sites, site)->name) * golden_ratio;
        hash = (hash ^ hash >> 16) * golden_ratio;
        buckets[site] = (guint32)((guint64)hash * bucket_count >> 32);
    }
    return buckets;
}

static void add_pairs(TkFamily *family, guint test, TkNumbering *seen, const TkFeatureSet *slice,
                      const guint32 *buckets) {
    g_autoptr(GArray) items = tk_items_new();
    for (gsize index = 0; index < slice->size; index++) {
        guint32 site = tk_feature_site(slice->features[index]);
        tk_items_add(items, (guint64)buckets[site] << 32 | site, 1);
    }
    g_autoptr(TkFeatureSet) dealt = tk_feature_set_new(items);
    const guint64 *keys = dealt->features;
    for (gsize left = 0; left < dealt->size; left++) {
        for (gsize right = left + 1; right < dealt->size && keys[right] >> 32 == keys[left] >> 32;
             right++) {
            TkFeature pair = tk_feature((guint32)keys[left], (guint32)keys[right]);
            guint32 known = tk_numbering_size(seen);
            if (tk_numbering_add(seen, pair) == known)
                tk_family_add(family, test, pair);
        }
    }
}

static gpointer prepare(const TkSuite *suite) {
    if (!tk_suite_has_slices(suite))
        return NULL;
    g_autofree guint32 *buckets = deal_sites(suite->sites, count_buckets(suite));
    TkElements *elements = tk_elements_new(tk_suite_size(suite));
    g_auto(TkFamily) family = tk_family_start(elements, 0, 1);
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        const GPtrArray *slices = tk_suite_test(suite, test)->profile.slices;
        g_autoptr(TkNumbering) seen = tk_numbering_new();
        for (guint index = 0; slices && index < slices->len; index++)
            add_pairs(&family, test, seen, slices->pdata[index], buckets);
    }
    return tk_jaccard_new(elements);
}

const TkMetric tk_metric_temporal = {
    "temporal",     "which blocks they run at about the same time", 1, prepare, tk_jaccard_measure,
    tk_jaccard_free};
