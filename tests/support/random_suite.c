#include "support/random_suite.h"

enum {
    SITES = 40
};

static gboolean one_in(GRand *random, int odds) {
    return g_rand_int_range(random, 0, odds) == 0;
}

/* `family` decides most of a profile, and `own` changes a little of it. */
static void fill_profile(TkProfile *profile, GRand *family, GRand *own) {
    GArray *items[TK_KIND_CALL];
    for (TkKind kind = 0; kind < TK_KIND_CALL; kind++)
        items[kind] = tk_items_new();
    for (guint32 site = 0; site + 1 < SITES; site++) {
        guint64 count = g_rand_int_range(family, 1, 9) * (one_in(own, 30) ? 5 : 1);
        int near = g_rand_int_range(family, -2, 3);
        int value = g_rand_int_range(family, 0, 4) + (one_in(own, 40) ? 4 : 0);
        if (one_in(family, 2) == one_in(own, 50))
            continue;
        tk_items_add(items[TK_KIND_BLOCK], tk_feature(site, 0), count);
        if (site % 5 == 0)
            continue;
        tk_items_add(items[TK_KIND_BLOCK], tk_feature(site + 1, 0), count);
        tk_items_add(items[TK_KIND_ARC], tk_feature(site, site + 1), count);
        tk_items_add(items[TK_KIND_NEAR], tk_feature(site, tk_detail_of(near)), 1);
        tk_items_add(items[TK_KIND_VALUE], tk_feature(site, tk_detail_of(value)), 1);
        if (value == 0)
            tk_items_add(items[TK_KIND_DEF_USE], tk_feature(site, 0), 1);
    }
    for (TkKind kind = 0; kind < TK_KIND_CALL; kind++) {
        profile->sets[kind] = tk_feature_set_new(items[kind]);
        g_array_unref(items[kind]);
    }
}

TkSuite *random_suite(guint32 seed, guint test_count) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    TkSuite *suite = tk_suite_new();
    for (guint site = 0; site < SITES; site++) {
        g_autofree char *name = g_strdup_printf("site%u", site);
        tk_sites_intern(suite->sites, name);
    }
    int families = g_rand_int_range(random, 1, 6);
    for (guint number = 0; number < test_count; number++) {
        g_autofree char *name = g_strdup_printf("test%04u", number);
        TkTest *test = tk_suite_ensure(suite, name);
        g_autoptr(GRand) family =
            g_rand_new_with_seed(seed + g_rand_int_range(random, 0, families));
        if (!one_in(random, 25))
            fill_profile(&test->profile, family, random);
        for (int run = g_rand_int_range(random, 0, 6); run > 0; run--)
            tk_test_add_run(test, one_in(random, 20) ? TK_OUTCOME_FAILED : TK_OUTCOME_PASSED,
                            g_rand_int_range(random, 1, 3), NULL);
        if (one_in(random, 12))
            tk_test_add_tag(test, one_in(random, 2) ? TK_TAG_FIXTURE : TK_TAG_PARTIAL);
    }
    return suite;
}
