/* Under every linkage, two clusters that merge at some height have a pair of tests at most that far
 * apart. So the parts that such pairs connect can be clustered one by one, and only the largest of
 * them needs to fit in memory. */
#include "advise/merges.h"

#include "advise/matrix.h"
#include "advise/zero_distance.h"
#include "measure/search/pairs.h"
#include "measure/search/team.h"
#include "util/buckets.h"
#include "util/stage.h"

enum {
    /* A larger part is shared among the threads, and a smaller one left to one of them. */
    LARGEST_SMALL_PART = 256,
    POINTS_PER_PIECE = 64,
};

/* The points are the tests that have no earlier one at distance 0. */
typedef struct {
    const TkDistance *distance;
    TkLinkage linkage;
    GArray *tests;    /* of guint, for each point */
    guint *positions; /* for each point, among the caller's tests */
    guint *sizes;     /* for each point: how many tests it stands for */
    guint *point_of;  /* for each test of the suite that is one */
    guint *parents;   /* for each point: a lower one of its part, or itself */
    TkBuckets *parts;
    GArray *merges;
} Work;

static void merge_at_zero_distance(Work *work, TkTests tests) {
    g_autofree guint *equals = tk_zero_distance_find(work->distance, tests);
    for (guint position = 0; position < tests.count; position++) {
        guint point = work->tests->len;
        if (equals[position] == position) {
            g_array_append_val(work->tests, tests.tests[position]);
            work->point_of[tests.tests[position]] = point;
            work->positions[point] = position;
        } else {
            g_array_append_vals(work->merges, &(TkMerge){equals[position], position, 0}, 1);
        }
        work->sizes[work->point_of[tests.tests[equals[position]]]]++;
    }
}

static guint root_of(guint *parents, guint point) {
    while (parents[point] != point)
        point = parents[point] = parents[parents[point]];
    return point;
}

static gboolean connect_pairs(const TkNearPairs *pairs, gpointer data) {
    const Work *work = data;
    for (guint index = 0; index < pairs->others.count; index++) {
        guint own = root_of(work->parents, work->point_of[pairs->test]);
        guint other = root_of(work->parents, work->point_of[pairs->others.tests[index]]);
        work->parents[MAX(own, other)] = MIN(own, other);
    }
    return TRUE;
}

static void find_parts(Work *work, double height) {
    guint count = work->tests->len;
    if (height < 1) {
        for (guint point = 0; point < count; point++)
            work->parents[point] = point;
        tk_pairs_within(work->distance, tk_tests_of(work->tests), height + TK_ROUNDING_SLACK,
                        connect_pairs, work);
    }
    for (guint point = 0; point < count; point++)
        work->parents[point] = root_of(work->parents, point);
    work->parts = tk_buckets_new(work->parents, count);
}

static GArray *cluster_part(const Work *work, const guint *points, guint count) {
    g_autofree guint *tests = g_new(guint, count);
    g_autofree guint *sizes = g_new(guint, count);
    for (guint index = 0; index < count; index++) {
        tests[index] = g_array_index(work->tests, guint, points[index]);
        sizes[index] = work->sizes[points[index]];
    }
    gboolean is_small = count <= LARGEST_SMALL_PART;
    g_autofree double *small = is_small ? g_new(double, tk_pair_index(count, 0)) : NULL;
    g_autoptr(TkMatrix) large =
        is_small ? NULL : tk_matrix_new(work->distance, (TkTests){tests, count});
    if (is_small)
        tk_matrix_fill(work->distance, (TkTests){tests, count}, small);
    GArray *merges = tk_linkage(is_small ? small : large, count, sizes, work->linkage);
    for (guint index = 0; index < merges->len; index++) {
        TkMerge *merge = &g_array_index(merges, TkMerge, index);
        merge->first = work->positions[points[merge->first]];
        merge->second = work->positions[points[merge->second]];
    }
    return merges;
}

static void cluster_small_parts(guint piece, GString *result, gpointer data) {
    const Work *work = data;
    guint end = MIN((piece + 1) * POINTS_PER_PIECE, work->tests->len);
    for (guint root = piece * POINTS_PER_PIECE; root < end; root++) {
        guint count = 0;
        const guint *points = tk_buckets_get(work->parts, root, &count);
        if (count < 2 || count > LARGEST_SMALL_PART)
            continue;
        g_autoptr(GArray) merges = cluster_part(work, points, count);
        g_string_append_len(result, merges->data, (gssize)(merges->len * sizeof(TkMerge)));
    }
}

static gboolean keep_merges(G_GNUC_UNUSED guint piece, const void *merges, gsize size,
                            gpointer work) {
    g_array_append_vals(((Work *)work)->merges, merges, size / sizeof(TkMerge));
    return TRUE;
}

static gboolean check_memory(const Work *work, double height, GError **error) {
    guint largest = 0;
    for (guint root = 0; root < work->tests->len; root++) {
        guint count = 0;
        tk_buckets_get(work->parts, root, &count);
        largest = MAX(largest, count);
    }
    g_autofree char *what =
        height < 1 ? g_strdup_printf("clustering the %u tests that distances up to %g connect",
                                     largest, height)
                   : g_strdup_printf("the whole tree of %u different tests", largest);
    return tk_memory_check(tk_matrix_bytes(largest), what,
                           height < 1 ? "give a lower --threshold"
                                      : "cut it with a --threshold, which needs far less",
                           error);
}

static int compare_heights(gconstpointer first, gconstpointer second) {
    double left = ((const TkMerge *)first)->height;
    double right = ((const TkMerge *)second)->height;
    return (left > right) - (left < right);
}

/* Under complete linkage no distance ever falls, so the whole tree has its ties in this order. */
static int compare_complete(gconstpointer first, gconstpointer second) {
    guint left = ((const TkMerge *)first)->second;
    guint right = ((const TkMerge *)second)->second;
    int order = compare_heights(first, second);
    return order != 0 ? order : (left > right) - (left < right);
}

GArray *tk_merges_within(const TkDistance *distance, TkTests tests, TkLinkage linkage,
                         double height, GError **error) {
    TK_STAGE("clustering");
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree guint *positions = g_new0(guint, tests.count + 1);
    g_autofree guint *sizes = g_new0(guint, tests.count + 1);
    g_autofree guint *point_of = g_new0(guint, tk_suite_size(distance->suite) + 1);
    g_autofree guint *parents = g_new0(guint, tests.count + 1);
    g_autoptr(GArray) merges = g_array_new(FALSE, FALSE, sizeof(TkMerge));
    Work work = {distance, linkage, points, positions, sizes, point_of, parents, NULL, merges};
    merge_at_zero_distance(&work, tests);
    find_parts(&work, height);
    g_autoptr(TkBuckets) parts = work.parts;
    if (!check_memory(&work, height, error))
        return NULL;
    tk_team_work(points->len / POINTS_PER_PIECE + 1, cluster_small_parts, keep_merges, &work);
    for (guint root = 0; root < points->len; root++) {
        guint count = 0;
        const guint *members = tk_buckets_get(parts, root, &count);
        if (count <= LARGEST_SMALL_PART)
            continue;
        g_autoptr(GArray) own = cluster_part(&work, members, count);
        g_array_append_vals(merges, own->data, own->len);
    }
    /* The sort is stable, so a merge stays after those that it builds on. */
    g_array_sort(merges, linkage == TK_LINKAGE_COMPLETE ? compare_complete : compare_heights);
    return g_steal_pointer(&merges);
}
