#include "advise/linkage.h"
#include "support/check.h"

#include <math.h>

static TkLinkage linkage;

static double between(const double *distances, const guint *cluster, guint count, guint first,
                      guint second) {
    double results[] = {
        [TK_LINKAGE_COMPLETE] = 0, [TK_LINKAGE_AVERAGE] = 0, [TK_LINKAGE_SINGLE] = INFINITY};
    guint pairs = 0;
    for (guint pair = 0; pair < count * count; pair++) {
        if (cluster[pair / count] != first || cluster[pair % count] != second)
            continue;
        double distance = distances[tk_pair_index(pair / count, pair % count)];
        results[TK_LINKAGE_COMPLETE] = MAX(results[TK_LINKAGE_COMPLETE], distance);
        results[TK_LINKAGE_AVERAGE] += distance;
        results[TK_LINKAGE_SINGLE] = MIN(results[TK_LINKAGE_SINGLE], distance);
        pairs++;
    }
    results[TK_LINKAGE_AVERAGE] /= pairs;
    return results[linkage];
}

static double closest_clusters(const double *distances, const guint *cluster, guint count) {
    double closest = INFINITY;
    for (guint first = 0; first < count; first++) {
        for (guint second = 0; second < first; second++) {
            if (cluster[first] == first && cluster[second] == second)
                closest = MIN(closest, between(distances, cluster, count, first, second));
        }
    }
    return closest;
}

/* Holds with ties too, where the tree itself is not unique. */
TEST(every_merge_joins_two_of_the_closest_clusters) {
    for (guint32 seed = 0; seed < 360; seed++) {
        linkage = seed % 3;
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        guint count = 2 + seed % 17;
        gsize pairs = tk_pair_index(count, 0);
        g_autofree double *distances = g_new0(double, pairs);
        for (gsize pair = 0; pair < pairs; pair++)
            distances[pair] = (double)g_rand_int_range(random, 0, seed % 2 ? 4 : 100000);
        g_autofree double *scratch = g_memdup2(distances, pairs * sizeof *distances);
        g_autoptr(GArray) merges = tk_linkage(scratch, count, NULL, linkage);

        assert_int_equal(merges->len, count - 1);
        for (guint done = 0; done < merges->len; done++) {
            g_autofree guint *cluster = tk_linkage_cut(merges, count, done);
            TkMerge merge = g_array_index(merges, TkMerge, done);
            assert_int_not_equal(cluster[merge.first], cluster[merge.second]);
            assert_true(fabs(merge.height - closest_clusters(distances, cluster, count)) < 1e-9);
            assert_true(fabs(merge.height -
                             between(distances, cluster, count, merge.first, merge.second)) < 1e-9);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_merge_joins_two_of_the_closest_clusters)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
