#include "advise/eligibility.h"
#include "advise/order.h"
#include "advise/selection.h"
#include "advise/shards.h"
#include "support/check.h"
#include "support/random_suite.h"

#include <math.h>

enum {
    SEEDS = 40,
    LANDMARKS = 64,
};

static TkOrderer *new_orderer(const TkSuite *suite) {
    return tk_orderer_new(suite, tk_containment_default_weights, NULL, NULL);
}

static void add_takers(const TkElements *elements, guint test, guint *takers) {
    guint count = 0;
    const guint32 *held = tk_elements_of(elements, test, &count);
    for (guint index = 0; index < count; index++)
        takers[held[index]]++;
}

static double naive_gain(const TkElements *elements, guint test, const guint *takers) {
    guint count = 0;
    const guint32 *held = tk_elements_of(elements, test, &count);
    double gain = 0;
    for (guint index = 0; index < count; index++) {
        double worth = takers[held[index]] > 0 ? 0.125 : 1;
        for (guint doubled = 2; doubled <= MIN(takers[held[index]], 256); doubled *= 2)
            worth /= 4;
        gain += worth * tk_elements_weight(elements, held[index]);
    }
    return gain;
}

/* Each pick must be the best of those left, with every score worked out afresh. */
static void check_order(const TkOrderer *orderer, const GArray *picks, gboolean is_per_second) {
    const TkElements *elements = orderer->elements;
    g_autofree guint *takers = g_new0(guint, tk_elements_count(elements) + 1);
    g_autofree double *distances = g_new(double, picks->len);
    for (guint test = 0; test < picks->len; test++)
        distances[test] = naive_gain(elements, test, takers);
    for (guint position = 0; position < picks->len; position++) {
        guint picked = tk_pick_at(picks, position)->test;
        double best = 0;
        for (guint later = position; later < picks->len; later++) {
            guint test = tk_pick_at(picks, later)->test;
            double score = naive_gain(elements, test, takers) * pow(distances[test] + 1, 0.25) /
                           (is_per_second ? orderer->seconds[test] : 1);
            best = later == position ? score : best;
            assert_true(orderer->tiers[test] >= orderer->tiers[picked]);
            assert_true(orderer->tiers[test] > orderer->tiers[picked] ||
                        score <= best * (1 + 1e-12));
            if (position < LANDMARKS && later > position)
                distances[test] =
                    MIN(distances[test],
                        round(TK_COST_UNIT * tk_containment_excess(elements, test, picked).cost));
        }
        add_takers(elements, picked, takers);
    }
}

TEST(each_pick_has_the_best_score) {
    for (guint seed = 0; seed < SEEDS; seed++) {
        g_autoptr(TkSuite) suite = random_suite(seed, seed == 0 ? 400 : 10 + 3 * seed);
        g_autoptr(TkOrderer) orderer = new_orderer(suite);
        gboolean is_per_second = seed % 2;
        g_autoptr(GArray) picks = tk_order(orderer, (TkOrderRule){NULL, is_per_second, INFINITY});
        g_autoptr(TkNumbering) distinct = tk_numbering_new();
        for (guint index = 0; index < picks->len; index++)
            assert_int_equal(tk_numbering_add(distinct, tk_pick_at(picks, index)->test), index);
        assert_int_equal(picks->len, tk_suite_size(suite));
        check_order(orderer, picks, is_per_second);
    }
}

static gboolean *mark(const TkSuite *suite, const GArray *picks) {
    gboolean *is_picked = g_new0(gboolean, tk_suite_size(suite));
    for (guint index = 0; index < picks->len; index++)
        is_picked[tk_pick_at(picks, index)->test] = TRUE;
    return is_picked;
}

TEST(a_time_budget_is_kept_and_leaves_no_room_unused) {
    for (guint seed = 0; seed < SEEDS; seed++) {
        g_autoptr(TkSuite) suite = random_suite(seed, 60);
        g_autoptr(TkOrderer) orderer = new_orderer(suite);
        g_autoptr(GError) error = NULL;
        double left = 30 + seed;
        g_autoptr(GArray) picks = tk_select(orderer, (TkBudget){TK_BUDGET_SECONDS, left}, &error);
        assert_null(error);
        g_autofree gboolean *is_picked = mark(suite, picks);
        for (guint index = 0; index < picks->len; index++)
            left -= orderer->seconds[tk_pick_at(picks, index)->test];
        assert_true(left >= 0);
        for (guint test = 0; test < tk_suite_size(suite); test++)
            assert_true(is_picked[test] || (tk_has_usable_profile(tk_suite_test(suite, test)) &&
                                            orderer->seconds[test] > left));
    }
}

static guint count_eligible_coverage(const TkSuite *suite, const gboolean *is_counted) {
    g_autoptr(TkNumbering) features = tk_numbering_new();
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        if ((is_counted && !is_counted[number]) || tk_eligibility(test) != TK_ELIGIBLE)
            continue;
        for (TkKind kind = TK_KIND_BLOCK; kind <= TK_KIND_ARC; kind++) {
            for (gsize index = 0; index < test->profile.sets[kind]->size; index++)
                tk_numbering_add(features, test->profile.sets[kind]->features[index]);
        }
    }
    return tk_numbering_size(features);
}

TEST(an_adequate_selection_keeps_every_arc_and_no_needless_test) {
    for (guint seed = 0; seed < SEEDS; seed++) {
        g_autoptr(TkSuite) suite = random_suite(seed, 12 + seed);
        g_autoptr(TkOrderer) orderer = new_orderer(suite);
        g_autoptr(GArray) picks = tk_select_adequate(orderer);
        g_autofree gboolean *is_picked = mark(suite, picks);
        guint all = count_eligible_coverage(suite, NULL);
        assert_int_equal(count_eligible_coverage(suite, is_picked), all);
        for (guint test = 0; test < tk_suite_size(suite); test++) {
            if (orderer->tiers[test] != TK_TIER_ORDINARY) {
                assert_true(is_picked[test]);
            } else if (is_picked[test]) {
                is_picked[test] = FALSE;
                assert_true(count_eligible_coverage(suite, is_picked) < all);
                is_picked[test] = TRUE;
            }
        }
    }
}

TEST(no_shard_is_empty_or_much_longer_than_its_share) {
    for (guint seed = 0; seed < SEEDS; seed++) {
        g_autoptr(TkSuite) suite = random_suite(seed, 40);
        g_autoptr(TkOrderer) orderer = new_orderer(suite);
        guint count = 1 + seed % 20;
        g_autofree guint *shards = tk_shards_assign(orderer, count);
        g_autofree double *loads = g_new0(double, count);
        double total = 0;
        for (guint test = 0; test < tk_suite_size(suite); test++) {
            gboolean is_fixture = tk_test_has_tag(tk_suite_test(suite, test), TK_TAG_FIXTURE);
            assert_int_equal(shards[test] == TK_EVERY_SHARD, is_fixture);
            if (!is_fixture) {
                loads[shards[test]] += orderer->seconds[test];
                total += orderer->seconds[test];
            }
        }
        for (guint shard = 0; shard < count; shard++)
            assert_true(loads[shard] > 0 && loads[shard] <= 1.02 * ceil(total / count + 1));
    }
}

/* A command for each letter: its first test runs what all do, and its second the letter's block. */
static TkSuite *suite_of_commands(const char *letters) {
    TkSuite *suite = tk_suite_new();
    for (guint number = 0; letters[number / 2]; number++) {
        g_autofree char *name = g_strdup_printf("%u", number);
        g_autofree char *site = g_strndup(&letters[number / 2], 1);
        g_autoptr(GArray) blocks = tk_items_new();
        tk_items_add(blocks,
                     tk_feature(tk_sites_intern(suite->sites, number % 2 ? site : "all"), 0), 1);
        TkTest *test = tk_suite_ensure(suite, name);
        test->profile.sets[TK_KIND_BLOCK] = tk_feature_set_new(blocks);
        test->listing = g_strdup("list");
        test->job = g_strdup_printf("%u", number / 2);
        tk_test_add_run(test, TK_OUTCOME_PASSED, 1, NULL);
    }
    return suite;
}

TEST(alike_commands_are_parted_by_all_their_tests) {
    const char *const commands[] = {"abab", "aabb", "abba"};
    for (gsize round = 0; round < G_N_ELEMENTS(commands); round++) {
        g_autoptr(TkSuite) suite = suite_of_commands(commands[round]);
        g_autoptr(TkOrderer) orderer = new_orderer(suite);
        g_autofree guint *shards = tk_shards_assign(orderer, 2);
        for (gsize first = 0; first < 4; first++) {
            assert_int_equal(shards[2 * first], shards[2 * first + 1]);
            for (gsize second = 0; second < first; second++)
                assert_true(commands[round][first] != commands[round][second] ||
                            shards[2 * first] != shards[2 * second]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pick_has_the_best_score),
        cmocka_unit_test(a_time_budget_is_kept_and_leaves_no_room_unused),
        cmocka_unit_test(an_adequate_selection_keeps_every_arc_and_no_needless_test),
        cmocka_unit_test(no_shard_is_empty_or_much_longer_than_its_share),
        cmocka_unit_test(alike_commands_are_parted_by_all_their_tests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
