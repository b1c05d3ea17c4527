#include "formats/coverage/spool.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
    ACCOUNTS = 7,
    FEATURES = 300,
    KINDS = 2,
};

/* Spread over all bytes, so that each pass of the sort has work. */
static TkFeature feature_of(guint number) {
    return (number + 1) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
}

static void check_set(const TkFeatureSet *set, const guint64 *counts) {
    guint size = 0;
    for (guint number = 0; number < FEATURES; number++) {
        size += counts[number] > 0;
        assert_int_equal(tk_feature_set_count(set, feature_of(number)), counts[number]);
    }
    assert_int_equal(tk_feature_set_size(set), size);
}

static void any_amount_of_memory_gives_the_sums_of_a_plain_table(G_GNUC_UNUSED void **state) {
    for (guint seed = 1; seed <= 40; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(TkSpool) spool = tk_spool_new(seed * seed);
        guint64 counts[ACCOUNTS][KINDS][FEATURES] = {0};
        for (int step = g_rand_int_range(random, 0, 3000); step > 0; step--) {
            guint account = g_rand_int_range(random, 0, ACCOUNTS);
            guint kind = g_rand_int_range(random, 0, KINDS);
            guint number = g_rand_int_range(random, 0, FEATURES);
            counts[account][kind][number] += step;
            tk_spool_add(spool, account, kind, feature_of(number), step);
        }
        for (guint account = 0; account < ACCOUNTS; account++) {
            TkProfile profile = {0};
            assert_true(tk_spool_take(spool, account, &profile, NULL));
            for (guint kind = 0; kind < KINDS; kind++)
                check_set(profile.sets[kind], counts[account][kind]);
            tk_profile_clear(&profile);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_amount_of_memory_gives_the_sums_of_a_plain_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
