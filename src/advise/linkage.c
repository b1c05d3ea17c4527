/* Always merges the closest two clusters; of equals, those whose higher point is lowest, and then
 * whose lower is. So clustering a part of the points that no close pair leaves gives exactly the
 * merges that the whole has there.
 *
 * Each row of the matrix keeps a lower bound on its least distance, and is read again only when
 * that bound is the lowest of all and turns out to be stale (Müllner's generic algorithm). */
#include "advise/linkage.h"

#include "measure/tests.h"
#include "util/stage.h"

#include <math.h>
#include <string.h>

enum {
    PREFETCH_AHEAD = 16,
    FEWEST_TO_SHARE = 2048, /* clusters, among threads: a merge waits for memory */
};

typedef struct {
    double *distances;
    guint count;
    TkLinkage linkage;
    guint *sizes; /* 0 for a cluster that was merged away */
    guint *live;  /* the clusters that are left, ascending */
    guint live_count;
    guint *nearest; /* for each row: the lower cluster that gave its bound */
    double *bounds;
    guint *winners; /* a tournament by bound: node 1 is the final, and count + r is row r */
} Clusters;

static void set_bound(Clusters *clusters, guint row, guint nearest, double bound) {
    clusters->nearest[row] = nearest;
    clusters->bounds[row] = bound;
    for (gsize node = ((gsize)clusters->count + row) / 2; node > 0; node /= 2) {
        guint low = MIN(clusters->winners[2 * node], clusters->winners[2 * node + 1]);
        guint high = MAX(clusters->winners[2 * node], clusters->winners[2 * node + 1]);
        clusters->winners[node] = clusters->bounds[high] < clusters->bounds[low] ? high : low;
    }
}

static void read_row(Clusters *clusters, guint row) {
    const double *distances = clusters->distances + tk_pair_index(row, 0);
    guint nearest = 0;
    double least = INFINITY;
    for (const guint *live = clusters->live; *live < row; live++) {
        guint other = *live;
        /* As a branch, so that one comparison need not wait for the last. */
        if (__builtin_expect_with_probability(distances[other] < least, 0, 1)) {
            least = distances[other];
            nearest = other;
        }
    }
    set_bound(clusters, row, nearest, least);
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

static void merge_clusters(Clusters *clusters, guint staying, guint leaving) {
    clusters->sizes[staying] += clusters->sizes[leaving];
    double share = (double)clusters->sizes[leaving] / clusters->sizes[staying];
    clusters->sizes[leaving] = 0;
    double *distances = clusters->distances;
    guint *live = clusters->live;
    guint *place = (guint *)tk_tests_from((TkTests){live, clusters->live_count}, leaving).tests;
    guint count = --clusters->live_count;
    memmove(place, place + 1, (live + count - place) * sizeof *live);
#pragma omp parallel for schedule(static, FEWEST_TO_SHARE / 8) if (count >= FEWEST_TO_SHARE)
    for (guint position = 0; position < count; position++) {
        guint other = live[position];
        guint later = live[MIN(position + PREFETCH_AHEAD, count - 1)];
        __builtin_prefetch(&distances[tk_pair_index(staying, later)]);
        __builtin_prefetch(&distances[tk_pair_index(leaving, later)]);
        if (other == staying)
            continue;
        double *kept = &distances[tk_pair_index(staying, other)];
        double lost = distances[tk_pair_index(leaving, other)];
        *kept = linked_distance(clusters->linkage, *kept, lost, share);
        if (other > staying &&
            (*kept < clusters->bounds[other] ||
             (*kept == clusters->bounds[other] && staying < clusters->nearest[other]))) {
#pragma omp critical(linkage)
            set_bound(clusters, other, staying, *kept);
        }
    }
    set_bound(clusters, leaving, 0, INFINITY);
    /* Its row may now have distances from that of `leaving`, which can lie below its bound. */
    if (clusters->linkage != TK_LINKAGE_COMPLETE)
        read_row(clusters, staying);
}

GArray *tk_linkage(double *distances, guint point_count, const guint *sizes, TkLinkage linkage) {
    GArray *merges = g_array_new(FALSE, FALSE, sizeof(TkMerge));
    g_autofree guint *own_sizes = g_new0(guint, point_count);
    g_autofree guint *live = g_new0(guint, point_count);
    g_autofree guint *nearest = g_new0(guint, point_count);
    g_autofree double *bounds = g_new0(double, point_count);
    g_autofree guint *winners = g_new0(guint, 2 * (gsize)point_count);
    Clusters clusters = {distances,   point_count, linkage, own_sizes, live,
                         point_count, nearest,     bounds,  winners};
    for (guint point = 0; point < point_count; point++) {
        own_sizes[point] = sizes ? sizes[point] : 1;
        live[point] = winners[point_count + point] = point;
    }
    for (guint point = 0; point < point_count; point++)
        read_row(&clusters, point);
    g_autoptr(TkStage) stage = tk_stage_begin("merging clusters", point_count);
    while (merges->len + 1 < point_count) {
        guint row = winners[1];
        TkMerge merge = {nearest[row], row, bounds[row]};
        if (own_sizes[merge.first] == 0 ||
            distances[tk_pair_index(merge.first, row)] != merge.height) {
            read_row(&clusters, row);
            continue;
        }
        g_array_append_val(merges, merge);
        merge_clusters(&clusters, merge.first, merge.second);
        tk_stage_advance(stage, 1);
    }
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
