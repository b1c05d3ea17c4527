#include "advise/redundancy.h"

#include "advise/eligibility.h"
#include "advise/nearest.h"
#include "advise/twins.h"
#include "util/stage.h"
#include "util/strings.h"

#include <math.h>

/* What decides which test goes next. It only ever gets worse, so the queue may hold older ones: the
 * first is the best as soon as it is up to date. */
typedef struct {
    guint64 added_cost;
    guint64 reverse_cost; /* what its nearest keeper has that it lacks */
    guint rank;
    guint test;
} Offer;

#define NO_REACH ((guint32)1 << 30)

typedef struct {
    const TkElements *elements;
    TkNearest *nearest;
    guint32 reach; /* no rule allows a drop that adds more */
    guint test_count;
    const guint *ranks;
    gboolean *is_keeper;
    gboolean *must_stay;
    const gboolean *must_be_contained; /* may only go at no cost */
    guint *keepers_holding;            /* for each element */
    guint64 *added_cost;               /* for each keeper: the least that dropping it would add */
    GArray *flags;
    TkNeighbour (*charged)[2]; /* for each test: the two keepers by which it counts in those */
    GPtrArray *watchers;       /* for each keeper, a GArray of the tests that have it among those */
    GSequence *offers;
} Search;

gboolean tk_redundancy_is_pinned(const TkTest *test, const char *const *globs) {
    return tk_name_matches_any(globs, test->name) || tk_test_has_tag(test, TK_TAG_FIXTURE);
}

static void count_postings_of(Search *search, guint test, int change) {
    guint count = 0;
    const guint32 *held = tk_elements_of(search->elements, test, &count);
    for (guint index = 0; index < count; index++)
        search->keepers_holding[held[index]] += change;
}

static gboolean is_last_to_take_an_arc(const Search *search, guint test) {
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
static void charge(Search *search, guint test, gint64 sign) {
    const TkNeighbour *two = search->charged[test];
    if (search->is_keeper[test])
        search->added_cost[test] += sign * two[0].cost;
    else if (two[1].test != TK_NO_TEST)
        search->added_cost[two[0].test] += sign * (two[1].cost - two[0].cost);
}

static void watch_nearest(Search *search, guint test) {
    TkNeighbour two[2];
    tk_nearest_two(search->nearest, test, two);
    TkNeighbour *known = search->charged[test];
    for (guint index = 0; index < 2; index++) {
        guint keeper = two[index].test;
        if (tk_neighbour_is_known(two[index]) && keeper != known[0].test && keeper != known[1].test)
            g_array_append_val(search->watchers->pdata[keeper], test);
    }
    known[0] = two[0];
    known[1] = two[1];
    charge(search, test, 1);
}

static void drop(Search *search, guint test) {
    charge(search, test, -1);
    search->is_keeper[test] = FALSE;
    tk_nearest_drop(search->nearest, test);
    charge(search, test, 1);
    count_postings_of(search, test, -1);
    g_array_append_vals(search->flags, &(TkFlag){test, TK_NO_TEST}, 1);
    const GArray *watchers = search->watchers->pdata[test];
    for (guint index = 0; index < watchers->len; index++) {
        guint watcher = g_array_index(watchers, guint, index);
        if (search->must_stay[watcher])
            continue;
        charge(search, watcher, -1);
        watch_nearest(search, watcher);
    }
}

static int compare_offers(gconstpointer first, gconstpointer second, G_GNUC_UNUSED gpointer data) {
    const Offer *left = first;
    const Offer *right = second;
    if (left->added_cost != right->added_cost)
        return left->added_cost < right->added_cost ? -1 : 1;
    if (left->reverse_cost != right->reverse_cost)
        return left->reverse_cost < right->reverse_cost ? -1 : 1;
    return (left->rank < right->rank) - (left->rank > right->rank);
}

/* Costs only rise and kept tests only leave, so a test that must stay now always must. */
static gboolean may_go(const Search *search, guint test) {
    return search->charged[test][0].test != TK_NO_TEST &&
           !(search->must_be_contained[test] && search->added_cost[test] > 0) &&
           !is_last_to_take_an_arc(search, test);
}

/* How far past the bound on a neighbour to look, if a drop adds at least `added`. Without a
 * threshold, that doubles each time. */
static guint32 step_past(const Search *search, guint64 added) {
    if (search->reach < NO_REACH)
        return search->reach - (guint32)added;
    return MAX((guint32)added, (guint32)(TK_DEFAULT_THRESHOLD * TK_COST_UNIT));
}

/* For the neighbour that the test would move to. Returns whether it was known already. */
static gboolean look_further(Search *search, guint test) {
    const TkNeighbour *two = search->charged[test];
    guint index = search->is_keeper[test] ? 0 : 1;
    if (two[index].test != TK_UNKNOWN_TEST)
        return TRUE;
    TkNeighbour now[2];
    tk_nearest_two(search->nearest, test, now);
    guint64 added = search->added_cost[index == 0 ? test : two[0].test];
    if (now[index].test == TK_UNKNOWN_TEST && now[index].cost == two[index].cost) {
        tk_nearest_reach(search->nearest, test, two[index].cost + step_past(search, added));
        tk_nearest_refill_one(search->nearest, test);
    }
    charge(search, test, -1);
    watch_nearest(search, test);
    return FALSE;
}

/* Whether a keeper's offer is exact. If not, it gets nearer to that. */
static gboolean is_settled(Search *search, guint keeper) {
    gboolean was_known = look_further(search, keeper);
    if (was_known && !tk_neighbour_is_known(tk_nearest_closest(search->nearest, keeper))) {
        tk_nearest_refill_one(search->nearest, keeper);
        return FALSE;
    }
    const GArray *watchers = search->watchers->pdata[keeper];
    for (guint index = 0; was_known && index < watchers->len; index++) {
        guint watcher = g_array_index(watchers, guint, index);
        guint64 before = search->added_cost[keeper];
        if (!search->is_keeper[watcher] && search->charged[watcher][0].test == keeper) {
            while (search->added_cost[keeper] == before && !look_further(search, watcher))
                continue;
        }
        was_known = search->added_cost[keeper] == before;
    }
    return was_known;
}

static Offer offer_now(const Search *search, guint test) {
    gboolean is_current =
        tk_nearest_closest(search->nearest, test).cost == search->charged[test][0].cost;
    return (Offer){search->added_cost[test],
                   is_current ? tk_nearest_reverse_cost(search->nearest, test) : 0,
                   search->ranks[test], test};
}

static guint cheapest_drop(Search *search) {
    while (!g_sequence_is_empty(search->offers)) {
        GSequenceIter *first = g_sequence_get_begin_iter(search->offers);
        Offer *offer = g_sequence_get(first);
        guint test = offer->test;
        search->must_stay[test] = search->added_cost[test] > search->reach || !may_go(search, test);
        if (search->must_stay[test]) {
            g_sequence_remove(first);
            continue;
        }
        Offer now = offer_now(search, test);
        if (compare_offers(offer, &now, NULL) < 0) {
            *offer = now;
            g_sequence_sort_changed(first, compare_offers, NULL);
        } else if (is_settled(search, test)) {
            g_sequence_remove(first);
            return test;
        }
    }
    return TK_NO_TEST;
}

static void make_offers(Search *search) {
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint test = 0; test < search->test_count; test++) {
        search->charged[test][0].test = search->charged[test][1].test = TK_NO_TEST;
        g_ptr_array_add(search->watchers, g_array_new(FALSE, FALSE, sizeof(guint)));
        if (search->is_keeper[test] && !search->must_stay[test] &&
            !is_last_to_take_an_arc(search, test))
            g_array_append_val(tests, test);
    }
    for (guint index = 0; index < tests->len; index++)
        tk_nearest_reach(search->nearest, g_array_index(tests, guint, index), step_past(search, 0));
    tk_nearest_refill(search->nearest, tk_tests_of(tests));
    for (guint index = 0; index < tests->len; index++) {
        guint test = g_array_index(tests, guint, index);
        watch_nearest(search, test);
        Offer offer = offer_now(search, test);
        if (offer.added_cost <= search->reach)
            g_sequence_insert_sorted(search->offers, g_memdup2(&offer, sizeof offer),
                                     compare_offers, NULL);
    }
}

static GArray *flags_so_far(Search *search) {
    GArray *flags = g_array_copy(search->flags);
    g_autoptr(GArray) unsure = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint index = 0; index < flags->len; index++) {
        guint test = g_array_index(flags, TkFlag, index).test;
        if (!tk_neighbour_is_known(tk_nearest_closest(search->nearest, test)))
            g_array_append_val(unsure, test);
    }
    tk_nearest_refill(search->nearest, tk_tests_of(unsure));
    for (guint index = 0; index < flags->len; index++) {
        TkFlag *flag = &g_array_index(flags, TkFlag, index);
        flag->keeper = tk_nearest_closest(search->nearest, flag->test).test;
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
    g_autoptr(TkStage) stage =
        tk_stage_begin("choosing the tests to keep", g_sequence_get_length(search->offers));
    for (guint unfinished = rule_count; TRUE;) {
        guint test = cheapest_drop(search);
        stage->done = stage->count - g_sequence_get_length(search->offers);
        for (guint rule = 0; rule < rule_count; rule++) {
            if (results->pdata[rule] || allows_drop(search, &rules[rule], test))
                continue;
            results->pdata[rule] = flags_so_far(search);
            unfinished--;
        }
        if (test == TK_NO_TEST || unfinished == 0)
            return results;
        drop(search, test);
    }
}

static guint32 reach_of(const TkRedundancyRule *rules, guint rule_count) {
    double threshold = 0;
    for (guint rule = 0; rule < rule_count; rule++)
        threshold = MAX(threshold, rules[rule].threshold);
    return (guint32)MIN(ceil(threshold * TK_COST_UNIT), NO_REACH);
}

static void spare_twins(GArray *flags, const guint *twins, guint count) {
    g_autofree gboolean *is_dropped = g_new0(gboolean, count + 1);
    for (guint index = 0; index < flags->len; index++)
        is_dropped[g_array_index(flags, TkFlag, index).test] = TRUE;
    tk_twins_spare(twins, count, is_dropped);
    guint kept = 0;
    for (guint index = 0; index < flags->len; index++) {
        TkFlag flag = g_array_index(flags, TkFlag, index);
        if (is_dropped[flag.test])
            g_array_index(flags, TkFlag, kept++) = flag;
    }
    g_array_set_size(flags, kept);
}

GPtrArray *tk_redundancy_find(const TkSuite *suite, const TkElements *elements,
                              const char *const *keep, const gboolean *takes_part,
                              const TkRedundancyRule *rules, guint rule_count) {
    TK_STAGE("finding the candidates");
    guint count = tk_suite_size(suite);
    g_autoptr(TkShrunk) shrunk = tk_shrunk_new(elements);
    g_autofree guint *ranks = tk_preference_ranks(suite);
    g_autofree gboolean *is_keeper = g_new(gboolean, count);
    g_autofree gboolean *must_stay = g_new(gboolean, count);
    g_autofree gboolean *must_be_contained = g_new(gboolean, count);
    gboolean sees_values = tk_redundancy_sees_values(suite);
    g_autofree guint *keepers_holding = g_new0(guint, tk_elements_count(elements) + 1);
    g_autofree guint64 *added_cost = g_new0(guint64, count);
    g_autoptr(GArray) flags = g_array_new(FALSE, FALSE, sizeof(TkFlag));
    g_autofree void *charged = g_new0(TkNeighbour, 2 * (gsize)count);
    g_autoptr(GPtrArray) watchers = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GSequence) offers = g_sequence_new(g_free);
    Search search = {elements,
                     NULL,
                     reach_of(rules, rule_count),
                     count,
                     ranks,
                     is_keeper,
                     must_stay,
                     must_be_contained,
                     keepers_holding,
                     added_cost,
                     flags,
                     charged,
                     watchers,
                     offers};
    for (guint test = 0; test < count; test++) {
        is_keeper[test] = (!takes_part || takes_part[test]) &&
                          tk_eligibility(tk_suite_test(suite, test)) == TK_ELIGIBLE;
        must_stay[test] = tk_redundancy_is_pinned(tk_suite_test(suite, test), keep);
        /* A threshold that suits tests with compared values is too loose for the others. */
        must_be_contained[test] =
            sees_values && !tk_profile_has_compared_values(&tk_suite_test(suite, test)->profile);
        if (is_keeper[test])
            count_postings_of(&search, test, 1);
    }
    g_autoptr(TkNearest) nearest = tk_nearest_new(shrunk, ranks, is_keeper);
    search.nearest = nearest;
    make_offers(&search);
    GPtrArray *results = drop_tests(&search, rules, rule_count);
    g_autofree guint *twins = tk_twins_find(suite);
    for (guint rule = 0; rule < rule_count; rule++)
        spare_twins(results->pdata[rule], twins, count);
    return results;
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
