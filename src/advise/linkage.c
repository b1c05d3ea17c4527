/* The nearest-neighbour chain: follow nearest neighbours until two clusters are each other's, and
 * merge those. Merging never brings a cluster closer to a third, so the rest of the chain holds. */
#include "advise/linkage.h"

#include <math.h>

typedef struct {
    double *distances;
    guint count;
    TkLinkage linkage;
    guint *sizes; /* 0 for a cluster that was merged away */
} Clusters;

/* `preferred` wins ties, which keeps the chain from cycling; it is `cluster` if there is none. */
static guint nearest_cluster(const Clusters *clusters, guint cluster, guint preferred) {
    guint nearest = preferred;
    double least =
        preferred == cluster ? INFINITY : clusters->distances[tk_pair_index(cluster, preferred)];
    for (guint other = 0; other < clusters->count; other++) {
        if (other == cluster || clusters->sizes[other] == 0)
            continue;
        double distance = clusters->distances[tk_pair_index(cluster, other)];
        if (distance < least) {
            least = distance;
            nearest = other;
        }
    }
    return nearest;
}

static double linked_distance(TkLinkage linkage, double first, double second,
                              double share_of_second) {
    if (linkage == TK_LINKAGE_COMPLETE)
        return MAX(first, second);
    if (linkage == TK_LINKAGE_SINGLE)
        return MIN(first, second);
    /* Rounding must not put a merge below one that it builds on. */
    return MAX(first + (second - first) * share_of_second, MIN(first, second));
}

static TkMerge merge_clusters(Clusters *clusters, guint staying, guint leaving) {
    clusters->sizes[staying] += clusters->sizes[leaving];
    double share = (double)clusters->sizes[leaving] / clusters->sizes[staying];
    clusters->sizes[leaving] = 0;
    for (guint other = 0; other < clusters->count; other++) {
        if (other == staying || clusters->sizes[other] == 0)
            continue;
        double *distance = &clusters->distances[tk_pair_index(staying, other)];
        *distance = linked_distance(clusters->linkage, *distance,
                                    clusters->distances[tk_pair_index(leaving, other)], share);
    }
    return (TkMerge){staying, leaving, clusters->distances[tk_pair_index(staying, leaving)]};
}

static int compare_heights(gconstpointer first, gconstpointer second) {
    double left = ((const TkMerge *)first)->height;
    double right = ((const TkMerge *)second)->height;
    return (left > right) - (left < right);
}

GArray *tk_linkage(double *distances, guint point_count, TkLinkage linkage) {
    GArray *merges = g_array_new(FALSE, FALSE, sizeof(TkMerge));
    g_autofree guint *sizes = g_new0(guint, point_count);
    for (guint point = 0; point < point_count; point++)
        sizes[point] = 1;
    g_autofree guint *chain = g_new(guint, point_count);
    Clusters clusters = {distances, point_count, linkage, sizes};
    guint length = 0;
    while (merges->len + 1 < point_count) {
        /* The lower point stays in each merge, so point 0 always names a cluster. */
        if (length == 0)
            chain[length++] = 0;
        guint top = chain[length - 1];
        guint before = length > 1 ? chain[length - 2] : top;
        guint nearest = nearest_cluster(&clusters, top, before);
        if (nearest != before) {
            chain[length++] = nearest;
            continue;
        }
        TkMerge merge = merge_clusters(&clusters, MIN(top, before), MAX(top, before));
        g_array_append_val(merges, merge);
        length -= MIN(length, 2);
    }
    /* The sort is stable, so a merge stays after those that it builds on. */
    g_array_sort(merges, compare_heights);
    return merges;
}

guint *tk_linkage_cut(const GArray *merges, guint point_count, guint merge_count) {
    guint *cluster = g_new(guint, point_count);
    for (guint point = 0; point < point_count; point++)
        cluster[point] = point;
    for (guint index = 0; index < MIN(merge_count, merges->len); index++) {
        TkMerge merge = g_array_index(merges, TkMerge, index);
        cluster[merge.second] = merge.first;
    }
    /* Every point leads to a lower one, which is settled by then. */
    for (guint point = 0; point < point_count; point++)
        cluster[point] = cluster[cluster[point]];
    return cluster;
}

gboolean tk_linkage_from_name(const char *name, TkLinkage *linkage) {
    static const char *const names[] = {"complete", "average", "single"};
    for (*linkage = TK_LINKAGE_COMPLETE; *linkage <= TK_LINKAGE_SINGLE; (*linkage)++) {
        if (g_str_equal(name, names[*linkage]))
            return TRUE;
    }
    return FALSE;
}
