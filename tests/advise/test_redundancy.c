/* The search against a word-for-word reading of its rules, which shares none of its code. */
#include "advise/eligibility.h"
#include "advise/redundancy.h"
#include "measure/search/prefix_filter.h"
#include "support/check.h"
#include "support/random_suite.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TESTS = 80,
    NOBODY = MOST_TESTS,
};

typedef struct {
    const TkSuite *suite;
    guint size;
    guint *ranks;
    TkFeatureSet *arcs[MOST_TESTS]; /* with lone blocks as arcs to themselves */
    double cost[MOST_TESTS][MOST_TESTS];
    gboolean is_keeper[MOST_TESTS];
    gboolean is_dropped[MOST_TESTS];
} Naive;

static const TkFeatureSet *set_of(const Naive *naive, guint test, TkKind kind) {
    return tk_suite_test(naive->suite, test)->profile.sets[kind];
}

static gboolean is_lone_somewhere(const Naive *naive, TkFeature block) {
    guint32 site = tk_feature_site(block);
    for (guint test = 0; test < naive->size; test++) {
        const TkFeatureSet *arcs = set_of(naive, test, TK_KIND_ARC);
        gboolean is_lone = tk_feature_set_count(set_of(naive, test, TK_KIND_BLOCK), block) > 0;
        for (gsize index = 0; index < tk_feature_set_size(arcs); index++)
            is_lone &= tk_feature_site(arcs->features[index]) != site &&
                       tk_feature_detail(arcs->features[index]) != site;
        if (is_lone)
            return TRUE;
    }
    return FALSE;
}

static TkFeatureSet *arcs_of(const Naive *naive, guint test) {
    g_autoptr(GArray) items = tk_items_new();
    tk_items_add_set(items, set_of(naive, test, TK_KIND_ARC));
    const TkFeatureSet *blocks = set_of(naive, test, TK_KIND_BLOCK);
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        guint32 site = tk_feature_site(blocks->features[index]);
        if (is_lone_somewhere(naive, blocks->features[index]))
            tk_items_add(items, tk_feature(site, site), tk_feature_set_count_at(blocks, index));
    }
    return tk_feature_set_new(items);
}

static double lacking(const TkFeatureSet *set, const TkFeatureSet *other) {
    double count = 0;
    for (gsize index = 0; index < tk_feature_set_size(set); index++)
        count += tk_feature_set_count(other, set->features[index]) == 0;
    return count;
}

static double cost_of(const Naive *naive, guint test, guint keeper) {
    const TkFeatureSet *arcs = naive->arcs[test];
    double cost = lacking(arcs, naive->arcs[keeper]);
    for (gsize index = 0; index < arcs->size; index++) {
        guint64 theirs = tk_feature_set_count(naive->arcs[keeper], arcs->features[index]);
        for (guint64 power = 1; power <= tk_feature_set_count_at(arcs, index); power *= 2)
            cost += theirs < power ? 0.25 : 0;
    }
    const double weights[] = {[TK_KIND_NEAR] = 1, [TK_KIND_VALUE] = 0.25, [TK_KIND_DEF_USE] = 0.5};
    for (TkKind kind = TK_KIND_NEAR; kind <= TK_KIND_DEF_USE; kind++)
        cost += weights[kind] * lacking(set_of(naive, test, kind), set_of(naive, keeper, kind));
    return cost;
}

static gboolean comes_first(const double *left, const double *right) {
    int index = 0;
    while (index < 2 && left[index] == right[index])
        index++;
    return left[index] < right[index];
}

static guint nearest_keeper(const Naive *naive, guint test, guint without) {
    guint best = NOBODY;
    double best_key[3] = {INFINITY, 0, 0};
    for (guint other = 0; other < naive->size; other++) {
        double key[3] = {naive->cost[test][other], naive->cost[other][test], naive->ranks[other]};
        if (naive->is_keeper[other] && other != without && comes_first(key, best_key)) {
            best = other;
            memcpy(best_key, key, sizeof key);
        }
    }
    return best;
}

static double total_cost(const Naive *naive, guint also_dropped) {
    double total = 0;
    for (guint test = 0; test < naive->size; test++) {
        if (naive->is_dropped[test] || test == also_dropped)
            total += naive->cost[test][nearest_keeper(naive, test, also_dropped)];
    }
    return total;
}

static gboolean may_drop(const Naive *naive, guint test) {
    const TkTest *details = tk_suite_test(naive->suite, test);
    if (!naive->is_keeper[test] || tk_test_has_tag(details, TK_TAG_FIXTURE) ||
        g_str_has_suffix(details->name, "7"))
        return FALSE;
    for (gsize index = 0; index < naive->arcs[test]->size; index++) {
        guint postings = 0;
        for (guint other = 0; other < naive->size; other++)
            postings +=
                naive->is_keeper[other] &&
                tk_feature_set_count(naive->arcs[other], naive->arcs[test]->features[index]);
        if (postings == 1)
            return FALSE;
    }
    return TRUE;
}

static guint next_drop(const Naive *naive, double threshold) {
    guint best = NOBODY;
    double best_key[3] = {INFINITY, 0, 0};
    for (guint test = 0; test < naive->size; test++) {
        if (!may_drop(naive, test))
            continue;
        double key[3] = {total_cost(naive, test) - total_cost(naive, NOBODY),
                         naive->cost[nearest_keeper(naive, test, test)][test],
                         -(double)naive->ranks[test]};
        if (comes_first(key, best_key)) {
            best = test;
            memcpy(best_key, key, sizeof key);
        }
    }
    return best_key[0] <= threshold ? best : NOBODY;
}

/* Returns the number of flags. */
static guint check_suite(guint32 seed, guint size, double threshold) {
    g_autoptr(TkSuite) suite = random_suite(seed, size);
    g_autofree guint *ranks = tk_preference_ranks(suite);
    g_autofree Naive *naive = g_new0(Naive, 1);
    *naive = (Naive){.suite = suite, .size = size, .ranks = ranks};
    for (guint test = 0; test < size; test++) {
        naive->arcs[test] = arcs_of(naive, test);
        naive->is_keeper[test] = tk_eligibility(tk_suite_test(suite, test)) == TK_ELIGIBLE;
    }
    for (guint pair = 0; pair < size * size; pair++)
        naive->cost[pair / size][pair % size] = cost_of(naive, pair / size, pair % size);

    g_autoptr(TkElements) elements = tk_containment_elements(suite, tk_containment_default_weights);
    tk_search_path_choose(seed % 3);
    /* Rules that stop earlier and later must not disturb it. Alone, it looks no further than its
     * threshold. */
    const TkRedundancyRule rules[] = {{threshold, G_MAXUINT}, {INFINITY, 2}, {INFINITY, G_MAXUINT}};
    g_autoptr(GPtrArray) results =
        tk_redundancy_find(suite, elements, (const char *[]){"*7", NULL}, NULL, rules,
                           seed % 5 < 2 ? G_N_ELEMENTS(rules) : 1);
    const GArray *flags = results->pdata[0];
    for (guint index = 0; index < flags->len; index++) {
        guint test = g_array_index(flags, TkFlag, index).test;
        assert_int_equal(test, next_drop(naive, threshold));
        naive->is_keeper[test] = FALSE;
        naive->is_dropped[test] = TRUE;
    }
    assert_int_equal(next_drop(naive, threshold), NOBODY);
    for (guint index = 0; index < flags->len; index++) {
        TkFlag flag = g_array_index(flags, TkFlag, index);
        assert_int_equal(flag.keeper, nearest_keeper(naive, flag.test, NOBODY));
        assert_true(tk_containment_excess(elements, flag.test, flag.keeper).cost ==
                    naive->cost[flag.test][flag.keeper]);
    }
    for (TkKind kind = TK_KIND_BLOCK; kind <= TK_KIND_ARC; kind++)
        assert_int_equal(tk_redundancy_coverage(suite, flags, kind),
                         tk_redundancy_coverage(suite, NULL, kind));
    for (guint test = 0; test < size; test++)
        tk_feature_set_free(naive->arcs[test]);
    return flags->len;
}

TEST(small_suites_match_the_naive_search) {
    const double thresholds[] = {0, 2, 8, INFINITY};
    guint flags = 0;
    for (guint32 seed = 0; seed < 200; seed++)
        flags += check_suite(seed, 1 + seed % 23, thresholds[seed % 4]);
    assert_true(flags > 200);
}

TEST(suites_that_use_up_the_neighbour_lists_match_the_naive_search) {
    for (guint32 seed = 0; seed < 12; seed++)
        assert_true(check_suite(seed, MOST_TESTS, seed % 2 ? INFINITY : 8) > MOST_TESTS / 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_suites_match_the_naive_search),
        cmocka_unit_test(suites_that_use_up_the_neighbour_lists_match_the_naive_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
