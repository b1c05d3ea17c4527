#include "advise/linkage.h"
#include "support/check.h"

#include <math.h>

static float widest_pair(const float *distances, const guint *cluster, guint count, guint first,
                         guint second) {
    float widest = 0;
    for (guint left = 0; left < count; left++) {
        for (guint right = 0; right < count; right++) {
            if (cluster[left] == first && cluster[right] == second)
                widest = MAX(widest, distances[tk_pair_index(left, right)]);
        }
    }
    return widest;
}

static float closest_clusters(const float *distances, const guint *cluster, guint count) {
    float closest = INFINITY;
    for (guint first = 0; first < count; first++) {
        for (guint second = 0; second < first; second++) {
            if (cluster[first] == first && cluster[second] == second)
                closest = MIN(closest, widest_pair(distances, cluster, count, first, second));
        }
    }
    return closest;
}

/* Holds with ties too, where the tree itself is not unique. */
TEST(every_merge_joins_two_of_the_closest_clusters) {
    for (guint32 seed = 0; seed < 120; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        guint count = 2 + seed % 17;
        gsize pairs = tk_pair_index(count, 0);
        g_autofree float *distances = g_new(float, pairs);
        for (gsize pair = 0; pair < pairs; pair++)
            distances[pair] = (float)g_rand_int_range(random, 0, seed % 2 ? 4 : 100000);
        g_autofree float *scratch = g_memdup2(distances, pairs * sizeof *distances);
        g_autoptr(GArray) merges = tk_linkage(scratch, count);

        assert_int_equal(merges->len, count - 1);
        for (guint done = 0; done < merges->len; done++) {
            g_autofree guint *cluster = tk_linkage_cut(merges, count, done);
            TkMerge merge = g_array_index(merges, TkMerge, done);
            assert_int_not_equal(cluster[merge.first], cluster[merge.second]);
            assert_true(merge.height == closest_clusters(distances, cluster, count));
            assert_true(merge.height == widest_pair(distances, cluster, count, cluster[merge.first],
                                                    cluster[merge.second]));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_merge_joins_two_of_the_closest_clusters)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
