/* The searches that skip panels, against a look at every test. Ties are what they must get right.
 */

#include "advise/keepers.h"
#include "advise/partners.h"
#include "advise/shuffle.h"
#include "measure/search/prefix_filter.h"
#include "support/check.h"

enum {
    TESTS = 3 * TK_PANEL_TESTS + 100,
    FAMILY_SIZE = 12, /* in elements */
    SAMPLES = 40,
};

/* The cases of a few parameterized tests: each has its family's elements, up to two of its own, and
 * now and then one of another family. */
static TkElements *make_elements(GRand *random, guint families) {
    TkElements *elements = tk_elements_new(TESTS);
    g_auto(TkFamily) all = tk_family_start(elements, 0, 1);
    for (guint test = 0; test < TESTS; test++) {
        guint family = g_rand_int_range(random, 0, (int)families);
        for (guint place = g_rand_int_range(random, 0, 20) == 0; place < FAMILY_SIZE; place++)
            tk_family_add(&all, test, (guint64)family * FAMILY_SIZE + place);
        if (g_rand_int_range(random, 0, 10) == 0)
            tk_family_add(&all, test, (guint64)(family + 1) * FAMILY_SIZE);
        for (guint own = g_rand_int_range(random, families % 2, 3); own > 0; own--)
            tk_family_add(&all, test, tk_feature(test + 1, own));
    }
    return elements;
}

static guint count_shared(const TkElements *elements, guint first, guint second) {
    TkHolding left = elements->of_test[first];
    TkHolding right = elements->of_test[second];
    guint shared = 0;
    for (guint index = 0; index < left.count; index++) {
        for (guint other = 0; other < right.count; other++)
            shared += left.elements[index] == right.elements[other];
    }
    return shared;
}

/* The least of the others by two keys, and then by `ranks`; or TK_NO_TEST. It is then used up. */
static guint take_least(double (*keys)[2], const guint *ranks, gboolean *is_left) {
    guint best = TK_NO_TEST;
    for (guint test = 0; test < TESTS; test++) {
        if (is_left[test] && (best == TK_NO_TEST || keys[test][0] < keys[best][0] ||
                              (keys[test][0] == keys[best][0] &&
                               (keys[test][1] < keys[best][1] ||
                                (keys[test][1] == keys[best][1] && ranks[test] < ranks[best])))))
            best = test;
    }
    if (best != TK_NO_TEST)
        is_left[best] = FALSE;
    return best;
}

static void check_shortlist(const TkElements *elements, const guint *ranks,
                            const TkKeepers *keepers, TkShortlist list) {
    tk_keepers_shortlist(keepers, &list, 1);
    for (TkTie tie = 0; tie < TK_TIE_COUNT; tie++) {
        double keys[TESTS][2];
        gboolean is_left[TESTS];
        for (guint test = 0; test < TESTS; test++) {
            keys[test][0] =
                elements->of_test[list.test].count - count_shared(elements, list.test, test);
            keys[test][1] = (tie == TK_TIE_CLOSEST ? 1.0 : -1.0) * elements->of_test[test].count;
            is_left[test] = tk_keepers_have(keepers, test) && keys[test][0] <= list.limit;
        }
        for (guint place = 0; place < TK_SHORTLIST_LENGTH; place++)
            assert_int_equal(place < list.length ? list.keepers[tie][place] : TK_NO_TEST,
                             take_least(keys, ranks, is_left));
    }
}

TEST(shortlists_have_the_winners_of_ties_as_keepers_go) {
    for (guint32 seed = 0; seed < 6; seed++) {
        tk_search_path_choose(seed % 3);
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(TkElements) elements = make_elements(random, 1 + seed / 2);
        g_autoptr(TkShrunk) shrunk = tk_shrunk_new(elements);
        guint ranks[TESTS];
        gboolean is_keeper[TESTS];
        tk_shuffle(ranks, TESTS, random);
        for (guint test = 0; test < TESTS; test++)
            is_keeper[test] = TRUE;
        TkKeepers *keepers = tk_keepers_new(shrunk, ranks, is_keeper);
        for (guint test = 0; test < TESTS; test++) {
            if (test % SAMPLES == 0)
                check_shortlist(elements, ranks, keepers,
                                (TkShortlist){g_rand_int_range(random, 0, TESTS),
                                              g_rand_int_range(random, 0, FAMILY_SIZE)});
            tk_keepers_drop(keepers, test);
        }
        tk_keepers_free(keepers);
    }
}

static void check_partners(const TkElements *elements, guint universal, const GArray *group,
                           guint most, gboolean *is_free) {
    guint first = g_array_index(group, guint, 0);
    double keys[TESTS][2] = {0};
    guint numbers[TESTS];
    gboolean is_left[TESTS];
    is_free[first] = FALSE;
    for (guint test = 0; test < TESTS; test++) {
        guint shared = count_shared(elements, first, test) - universal;
        guint either =
            elements->of_test[first].count + elements->of_test[test].count - shared - 2 * universal;
        keys[test][0] = either > 0 ? -(double)shared / either : -1;
        numbers[test] = test;
        is_left[test] = is_free[test] && -keys[test][0] >= TK_LEAST_SIMILARITY;
    }
    for (guint place = 1; place <= most; place++) {
        guint partner = take_least(keys, numbers, is_left);
        assert_int_equal(place < group->len ? g_array_index(group, guint, place) : TK_NO_TEST,
                         partner);
        if (partner != TK_NO_TEST)
            is_free[partner] = FALSE;
    }
}

TEST(partners_are_the_most_similar_of_the_free_tests) {
    for (guint32 seed = 0; seed < 6; seed++) {
        tk_search_path_choose(seed % 3);
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(TkElements) elements = make_elements(random, 1 + seed / 2);
        gboolean is_free[TESTS];
        for (guint test = 0; test < TESTS; test++)
            is_free[test] = g_rand_int_range(random, 0, 30) > 0;
        guint universal = tk_elements_universal_weight(elements, is_free);
        g_autoptr(TkPartners) partners = tk_partners_new(elements, is_free);
        for (guint turn = 0; turn < 4 * SAMPLES; turn++) {
            guint first = g_rand_int_range(random, 0, TESTS);
            guint most = g_rand_int_range(random, 1, SAMPLES);
            g_autoptr(GArray) group = tk_partners_take(partners, first, most);
            assert_int_equal(group->len > 0, is_free[first]);
            if (is_free[first])
                check_partners(elements, universal, group, most, is_free);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shortlists_have_the_winners_of_ties_as_keepers_go),
        cmocka_unit_test(partners_are_the_most_similar_of_the_free_tests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
