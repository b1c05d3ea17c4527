#include "advise/redundancy.h"

#include "advise/nearest.h"
#include "advise/standing.h"
#include "measure/assertions.h"

#include <fnmatch.h>
#include <math.h>

typedef struct {
    const TkElements *elements;
    const TkOverlap *overlap;
    TkNearest *nearest;
    guint test_count;
    const guint *ranks;
    gboolean *is_keeper;
    gboolean *must_stay;
    const gboolean *must_be_contained; /* may only go at no cost */
    guint *keepers_holding;            /* for each element */
    guint64 *added_cost;               /* for each keeper: what dropping it would add */
    GArray *flags;
} Search;

gboolean tk_name_matches(const char *glob, const char *name) {
    return g_str_equal(glob, name) || fnmatch(glob, name, 0) == 0;
}

gboolean tk_name_matches_any(const char *const *globs, const char *name) {
    for (; globs && *globs; globs++) {
        if (tk_name_matches(*globs, name))
            return TRUE;
    }
    return FALSE;
}

gboolean tk_redundancy_is_pinned(const TkTest *test, const char *const *globs) {
    return tk_name_matches_any(globs, test->name) || tk_test_has_tag(test, TK_TAG_FIXTURE);
}

static void count_as_holder(Search *search, guint test, int change) {
    guint count = 0;
    const guint32 *held = tk_elements_of(search->elements, test, &count);
    for (guint index = 0; index < count; index++)
        search->keepers_holding[held[index]] += change;
}

static gboolean is_last_holder_of_an_arc(const Search *search, guint test) {
    guint count = 0;
    const guint32 *held = tk_elements_of(search->elements, test, &count);
    for (guint index = 0; index < count; index++) {
        if (search->keepers_holding[held[index]] == 1 &&
            tk_elements_family(search->elements, held[index]) == TK_FAMILY_ARCS)
            return TRUE;
    }
    return FALSE;
}

/* A dropped keeper moves to its own nearest, and those that it covers to their second nearest. */
static void price_drops(Search *search) {
    for (guint test = 0; test < search->test_count; test++) {
        if (!search->is_keeper[test] || search->must_stay[test])
            continue;
        TkNeighbour nearest = tk_nearest_two(search->nearest, test)[0];
        search->added_cost[test] = nearest.cost;
        search->must_stay[test] = nearest.test == TK_NO_TEST;
    }
    for (guint index = 0; index < search->flags->len; index++) {
        guint test = g_array_index(search->flags, TkFlag, index).test;
        const TkNeighbour *two = tk_nearest_two(search->nearest, test);
        if (two[1].test != TK_NO_TEST)
            search->added_cost[two[0].test] += two[1].cost - two[0].cost;
    }
}

/* What a test's nearest keeper has that the test lacks. */
static guint64 reverse_cost(const Search *search, guint test) {
    TkNeighbour nearest = tk_nearest_two(search->nearest, test)[0];
    return (guint64)tk_overlap_total(search->overlap, nearest.test) + nearest.cost -
           tk_overlap_total(search->overlap, test);
}

static gboolean is_better_drop(const Search *search, guint test, guint other) {
    if (search->added_cost[test] != search->added_cost[other])
        return search->added_cost[test] < search->added_cost[other];
    if (reverse_cost(search, test) != reverse_cost(search, other))
        return reverse_cost(search, test) < reverse_cost(search, other);
    return search->ranks[test] > search->ranks[other];
}

static guint cheapest_drop(Search *search) {
    price_drops(search);
    guint best = TK_NO_TEST;
    for (guint test = 0; test < search->test_count; test++) {
        if (!search->is_keeper[test] || search->must_stay[test] ||
            (search->must_be_contained[test] && search->added_cost[test] > 0) ||
            (best != TK_NO_TEST && !is_better_drop(search, test, best)))
            continue;
        /* Holders only ever leave, so a last holder stays one. */
        search->must_stay[test] = is_last_holder_of_an_arc(search, test);
        if (!search->must_stay[test])
            best = test;
    }
    return best;
}

static GArray *flags_so_far(Search *search) {
    GArray *flags = g_array_copy(search->flags);
    for (guint index = 0; index < flags->len; index++) {
        TkFlag *flag = &g_array_index(flags, TkFlag, index);
        flag->keeper = tk_nearest_two(search->nearest, flag->test)[0].test;
    }
    return flags;
}

static gboolean allows_drop(const Search *search, const TkRedundancyRule *rule, guint test) {
    return test != TK_NO_TEST && search->flags->len < rule->most_flags &&
           (double)search->added_cost[test] / TK_COST_UNIT <= rule->threshold;
}

/* The order of the drops is the same under every rule. They only differ in where they stop. */
static GPtrArray *drop_tests(Search *search, const TkRedundancyRule *rules, guint rule_count) {
    GPtrArray *results = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_set_size(results, (int)rule_count);
    for (guint unfinished = rule_count; TRUE;) {
        guint test = cheapest_drop(search);
        for (guint rule = 0; rule < rule_count; rule++) {
            if (results->pdata[rule] || allows_drop(search, &rules[rule], test))
                continue;
            results->pdata[rule] = flags_so_far(search);
            unfinished--;
        }
        if (unfinished == 0)
            return results;
        search->is_keeper[test] = FALSE;
        count_as_holder(search, test, -1);
        g_array_append_vals(search->flags, &(TkFlag){test, TK_NO_TEST}, 1);
    }
}

GPtrArray *tk_redundancy_find(const TkSuite *suite, const TkElements *elements,
                              const char *const *keep, const TkRedundancyRule *rules,
                              guint rule_count) {
    guint count = tk_suite_size(suite);
    g_autoptr(TkOverlap) overlap = tk_overlap_new(elements);
    g_autofree guint *ranks = tk_preference_ranks(suite);
    g_autofree gboolean *is_keeper = g_new(gboolean, count);
    g_autofree gboolean *must_stay = g_new(gboolean, count);
    g_autofree gboolean *must_be_contained = g_new(gboolean, count);
    gboolean sees_values = tk_redundancy_sees_values(suite);
    g_autofree guint *keepers_holding = g_new0(guint, elements->weights->len + 1);
    g_autofree guint64 *added_cost = g_new0(guint64, count);
    g_autoptr(GArray) flags = g_array_new(FALSE, FALSE, sizeof(TkFlag));
    Search search = {elements,        overlap,    NULL,      count,
                     ranks,           is_keeper,  must_stay, must_be_contained,
                     keepers_holding, added_cost, flags};
    for (guint test = 0; test < count; test++) {
        is_keeper[test] = tk_standing(tk_suite_test(suite, test)) == TK_STANDING_SOUND;
        must_stay[test] = tk_redundancy_is_pinned(tk_suite_test(suite, test), keep);
        /* A threshold that suits tests with compared values is too loose for the others. */
        must_be_contained[test] =
            sees_values && !tk_profile_has_compared_values(&tk_suite_test(suite, test)->profile);
        if (is_keeper[test])
            count_as_holder(&search, test, 1);
    }
    g_autoptr(TkNearest) nearest = tk_nearest_new(overlap, count, ranks, is_keeper);
    search.nearest = nearest;
    return drop_tests(&search, rules, rule_count);
}

gboolean tk_redundancy_sees_values(const TkSuite *suite) {
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (tk_profile_has_compared_values(&tk_suite_test(suite, test)->profile))
            return TRUE;
    }
    return FALSE;
}

double tk_redundancy_default_threshold(const TkSuite *suite) {
    return tk_redundancy_sees_values(suite) ? TK_DEFAULT_THRESHOLD : 0;
}

TkRedundancyRule tk_redundancy_share(const TkSuite *suite, double percent) {
    const double rounding_slack = 1e-9;
    return (TkRedundancyRule){INFINITY,
                              (guint)floor(tk_suite_size(suite) * percent / 100 + rounding_slack)};
}

const char *tk_redundancy_confidence(const TkTest *test, const TkTest *keeper, double cost) {
    static const char *const tiers[] = {"high", "medium", "low"};
    if (!tk_profile_has_compared_values(&test->profile) || cost > TK_DEFAULT_THRESHOLD)
        return "low";
    g_autoptr(GPtrArray) own = tk_assertions_of(test, keeper);
    return tiers[(cost > TK_DEFAULT_THRESHOLD / 2) +
                 (own->len > 0 || tk_facts_is_cut_short(test->facts))];
}

guint tk_redundancy_coverage(const TkSuite *suite, const GArray *flags, TkKind kind) {
    g_autofree gboolean *is_dropped = g_new0(gboolean, tk_suite_size(suite) + 1);
    for (guint index = 0; flags && index < flags->len; index++)
        is_dropped[g_array_index(flags, TkFlag, index).test] = TRUE;
    g_autoptr(TkNumbering) features = tk_numbering_new();
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        const TkFeatureSet *set = tk_suite_test(suite, test)->profile.sets[kind];
        for (gsize index = 0; !is_dropped[test] && index < tk_feature_set_size(set); index++)
            tk_numbering_add(features, set->features[index]);
    }
    return tk_numbering_size(features);
}
