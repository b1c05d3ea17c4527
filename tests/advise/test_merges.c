/* The search for near pairs, and clustering by zero distances and parts, against a matrix of every
 * pair. */
#include "advise/matrix.h"
#include "advise/merges.h"
#include "measure/search/pairs.h"
#include "measure/search/prefix_filter.h"
#include "support/check.h"
#include "support/random_suite.h"

#include <math.h>

enum {
    SEEDS = 72,
    LARGE = 700, /* enough for two panels, and for a part that the threads share */
};

typedef struct {
    TkSuite *suite;
    TkDistance *distance;
    GArray *tests;
    double *matrix;
    double height;
    guint pairs_seen;
} Case;

static void clear_case(Case *each) {
    g_free(each->matrix);
    g_array_unref(each->tests);
    tk_distance_free(each->distance);
    tk_suite_free(each->suite);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Case, clear_case)

/* Of the tests, every fifth is left out. */
static Case make_case(guint32 seed) {
    const TkMetric *const metrics[] = {&tk_metric_block, &tk_metric_data, &tk_metric_def_use,
                                       &tk_metric_time};
    const double heights[] = {0, 0.05, 0.12, 0.3, 0.6};
    Case each = {random_suite(seed, seed % 13 == 0 ? LARGE : 1 + seed),
                 .tests = g_array_new(FALSE, FALSE, sizeof(guint)),
                 .height = heights[seed % G_N_ELEMENTS(heights)]};
    each.distance = tk_distance_new(each.suite);
    for (guint index = 0; index < G_N_ELEMENTS(metrics); index++) {
        if (index == 0 || seed >> index & 1)
            tk_distance_add(each.distance, metrics[index], index == 0 ? 3 : 1);
    }
    for (guint test = 0; test < tk_suite_size(each.suite); test++)
        g_array_append_vals(each.tests, &test, test % 5 != 4);
    each.matrix = g_new0(double, tk_pair_index(each.tests->len, 0) + 1);
    tk_matrix_fill(each.distance, tk_tests_of(each.tests), each.matrix);
    tk_search_path_choose(seed / 3 % 3);
    return each;
}

static gboolean check_pairs(const TkNearPairs *pairs, gpointer data) {
    Case *each = data;
    guint previous = pairs->test;
    for (gsize index = 0; index < pairs->others.count; index++) {
        guint other = pairs->others.tests[index];
        assert_true(other > previous && other % 5 != 4);
        previous = other;
        double expected =
            each->matrix[tk_pair_index(pairs->test - pairs->test / 5, other - other / 5)];
        assert_true(expected <= each->height + TK_ROUNDING_SLACK);
        assert_true(fabs(pairs->distances[index * (1 + each->distance->terms->len)] - expected) <
                    TK_ROUNDING_SLACK);
        each->pairs_seen++;
    }
    return TRUE;
}

TEST(every_path_finds_exactly_the_near_pairs) {
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_auto(Case) each = make_case(seed);
        tk_pairs_within(each.distance, tk_tests_of(each.tests), each.height, check_pairs, &each);
        guint expected = 0;
        for (gsize pair = 0; pair < tk_pair_index(each.tests->len, 0); pair++)
            expected += each.matrix[pair] <= each.height + TK_ROUNDING_SLACK;
        assert_int_equal(each.pairs_seen, expected);
    }
}

static guint *cut_at(const GArray *merges, const Case *each) {
    guint count = 0;
    while (count < merges->len &&
           g_array_index(merges, TkMerge, count).height <= each->height + TK_ROUNDING_SLACK)
        count++;
    return tk_linkage_cut(merges, each->tests->len, count);
}

TEST(parts_give_the_clusters_of_the_whole_tree_even_with_ties) {
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_auto(Case) each = make_case(seed);
        TkLinkage linkage = seed % 3;
        TkTests tests = tk_tests_of(each.tests);
        g_autoptr(GArray) by_parts =
            tk_merges_within(each.distance, tests, linkage, each.height, NULL);
        g_autoptr(GArray) whole = tk_linkage(each.matrix, tests.count, NULL, linkage);
        g_autofree guint *found = cut_at(by_parts, &each);
        g_autofree guint *expected = cut_at(whole, &each);
        assert_memory_equal(found, expected, tests.count * sizeof *found);
    }
}

TEST(complete_linkage_by_parts_merges_in_the_order_of_the_whole_tree) {
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_auto(Case) each = make_case(seed);
        TkTests tests = tk_tests_of(each.tests);
        g_autoptr(GArray) by_parts =
            tk_merges_within(each.distance, tests, TK_LINKAGE_COMPLETE, each.height, NULL);
        g_autoptr(GArray) whole = tk_linkage(each.matrix, tests.count, NULL, TK_LINKAGE_COMPLETE);
        for (guint index = 0;
             index < whole->len && g_array_index(whole, TkMerge, index).height <= each.height;
             index++) {
            assert_true(index < by_parts->len);
            assert_int_equal(g_array_index(by_parts, TkMerge, index).first,
                             g_array_index(whole, TkMerge, index).first);
            assert_int_equal(g_array_index(by_parts, TkMerge, index).second,
                             g_array_index(whole, TkMerge, index).second);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_finds_exactly_the_near_pairs),
        cmocka_unit_test(parts_give_the_clusters_of_the_whole_tree_even_with_ties),
        cmocka_unit_test(complete_linkage_by_parts_merges_in_the_order_of_the_whole_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
