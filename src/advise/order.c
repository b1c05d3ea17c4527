#include "advise/order.h"

#include "advise/eligibility.h"
#include "advise/queue.h"
#include "advise/redundancy.h"
#include "util/stage.h"

#include <math.h>

enum {
    /* A branch that no test takes hides faults for certain; a value that none compares only may. */
    ARC_FACTOR = 4,
    KILL_WEIGHT = ARC_FACTOR * TK_COST_UNIT,
    KIND_WEIGHT = TK_COST_UNIT,
    NEARNESS_SHIFT = 5, /* for each step towards a change */
    /* Later tests leave distances as they are, so that no order needs every pair. */
    LANDMARKS = 64,
    MOST_SIFTS = 256, /* of a queue, to be rid of the tests that no longer fit */
};

#define SHORTEST_SECONDS 1e-6

static TkTier tier_of(const TkOrderer *orderer, guint number, gboolean is_pinned) {
    const TkTest *test = tk_suite_test(orderer->suite, number);
    if (tk_eligibility(test) == TK_INELIGIBLE_FAILING)
        return TK_TIER_FAILING;
    if (is_pinned)
        return TK_TIER_PINNED;
    if (!orderer->is_relevant[number])
        return TK_TIER_UNTOUCHED;
    if (tk_test_has_ever_failed(test))
        return TK_TIER_FAILED_BEFORE;
    if (orderer->impact && orderer->impact->touches[number] == TK_TOUCH_DIRECT)
        return TK_TIER_RUNS_CHANGE;
    if (tk_test_has_tag(test, TK_TAG_PARTIAL))
        return TK_TIER_PARTIAL;
    return tk_has_usable_profile(test) ? TK_TIER_ORDINARY : TK_TIER_UNPROFILED;
}

/* Whether its next run may go where its profile does not. */
static gboolean may_leave_profile(const TkTest *test) {
    return tk_eligibility(test) != TK_ELIGIBLE || tk_test_has_tag(test, TK_TAG_VARIES);
}

static gboolean has_lines(const TkSuite *suite, const TkTest *test) {
    const TkFeatureSet *blocks = test->profile.sets[TK_KIND_BLOCK];
    return tk_feature_set_size(blocks) > 0 &&
           tk_sites_function_of(suite->sites, blocks->features[0]);
}

static int compare_seconds(gconstpointer first, gconstpointer second) {
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

static void find_seconds(TkOrderer *orderer) {
    guint count = tk_suite_size(orderer->suite);
    g_autofree double *seconds = g_new(double, count + 1);
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint test = 0; test < count; test++) {
        seconds[test] = tk_test_latest_run(tk_suite_test(orderer->suite, test))->seconds;
        if (!isnan(seconds[test]))
            g_array_append_val(known, seconds[test]);
    }
    if (known->len == 0)
        return;
    g_array_sort(known, compare_seconds);
    for (guint test = 0; test < count; test++) {
        if (!isnan(seconds[test]))
            continue;
        gboolean is_skipped =
            tk_test_latest_run(tk_suite_test(orderer->suite, test))->outcome == TK_OUTCOME_SKIPPED;
        seconds[test] = is_skipped ? 0 : g_array_index(known, double, known->len / 2);
        orderer->untimed += !is_skipped;
    }
    orderer->seconds = g_steal_pointer(&seconds);
}

static guint32 *find_weights(const TkOrderer *orderer) {
    const TkElements *elements = orderer->elements;
    guint32 *weights = g_new(guint32, tk_elements_count(elements) + 1);
    for (guint32 element = 0; element < tk_elements_count(elements); element++) {
        weights[element] = tk_elements_weight(elements, element);
        if (orderer->impact)
            weights[element] <<=
                NEARNESS_SHIFT *
                orderer->impact
                    ->nearness[tk_containment_site(elements, orderer->suite->sites, element)];
    }
    return weights;
}

static void add_kills_of(TkFamily *kills, const TkSuite *suite, guint test) {
    GHashTableIter iterator;
    gpointer number = NULL;
    gpointer status = NULL;
    g_hash_table_iter_init(&iterator, tk_suite_test(suite, test)->results->statuses);
    while (g_hash_table_iter_next(&iterator, &number, &status)) {
        const TkMutant *mutant = suite->mutants->all->pdata[GPOINTER_TO_UINT(number)];
        if (tk_is_kill(GPOINTER_TO_UINT(status)))
            tk_family_add(kills, test, tk_feature(mutant->site, mutant->number));
    }
}

/* While some tests lack results, kills would favour the others. They then have no weight. */
static void add_kills_and_kinds(TkOrderer *orderer) {
    const TkSuite *suite = orderer->suite;
    guint unverified = 0;
    guint untried = 0;
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        gboolean is_unknown = tk_has_unknown_kills(test) && tk_eligibility(test) == TK_ELIGIBLE;
        orderer->knows_kills |= tk_test_is_whole(test);
        unverified += is_unknown;
        untried += is_unknown && !tk_test_problem(test);
    }
    if (!orderer->knows_kills)
        return;
    orderer->unverified = unverified;
    tk_elements_add_kind(orderer->elements, suite, TK_KIND_VALUE_KIND, TK_FAMILY_KINDS,
                         KIND_WEIGHT);
    g_auto(TkFamily) kills =
        tk_family_start(orderer->elements, TK_FAMILY_KILLS, untried > 0 ? 0 : KILL_WEIGHT);
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (tk_test_is_whole(tk_suite_test(suite, test)))
            add_kills_of(&kills, suite, test);
    }
}

TkOrderer *tk_orderer_new(const TkSuite *suite, const double *weights, const char *const *keep,
                          const TkImpact *impact) {
    TK_STAGE("weighing the tests");
    guint count = tk_suite_size(suite);
    g_autofree double *own_weights = g_memdup2(weights, TK_FAMILY_COUNT * sizeof *weights);
    own_weights[TK_FAMILY_ARCS] *= ARC_FACTOR;
    TkElements *elements = tk_containment_elements(suite, own_weights);
    TkOrderer *orderer = g_new(TkOrderer, 1);
    *orderer = (TkOrderer){suite,
                           elements,
                           impact,
                           g_new(TkTier, count),
                           g_new(gboolean, count),
                           g_new(gboolean, count),
                           tk_preference_ranks(suite)};
    for (guint number = 0; number < count; number++) {
        const TkTest *test = tk_suite_test(suite, number);
        gboolean is_pinned = tk_redundancy_is_pinned(test, keep);
        orderer->is_always_run[number] = is_pinned || !tk_has_usable_profile(test);
        orderer->is_relevant[number] =
            !impact || is_pinned || impact->touches[number] != TK_TOUCH_NONE ||
            !tk_has_usable_profile(test) ||
            (impact->changes->len > 0 && (may_leave_profile(test) || !has_lines(suite, test)));
        if (test->is_gone)
            orderer->is_relevant[number] = orderer->is_always_run[number] = FALSE;
        orderer->tiers[number] = tier_of(orderer, number, is_pinned);
    }
    find_seconds(orderer);
    add_kills_and_kinds(orderer);
    orderer->weights = find_weights(orderer);
    orderer->overlap = tk_overlap_new(elements);
    orderer->gains = tk_gains_new(orderer->overlap, orderer->weights, TK_FADE_GRADUALLY);
    return orderer;
}

void tk_orderer_free(TkOrderer *orderer) {
    g_free(orderer->tiers);
    g_free(orderer->is_always_run);
    g_free(orderer->is_relevant);
    g_free(orderer->ranks);
    g_free(orderer->seconds);
    tk_gains_free(orderer->gains);
    tk_overlap_free(orderer->overlap);
    g_free(orderer->weights);
    tk_elements_free(orderer->elements);
    g_free(orderer);
}

static TkPick take(TkOrderer *orderer, guint test) {
    TkPick pick = {test};
    const guint32 *takers = tk_gains_takers(orderer->gains);
    guint count = 0;
    const guint32 *held = tk_elements_of(orderer->elements, test, &count);
    for (guint index = 0; index < count; index++) {
        if (takers[held[index]] > 0)
            continue;
        gboolean is_arc = tk_elements_family(orderer->elements, held[index]) == TK_FAMILY_ARCS;
        pick.new_arcs += is_arc;
        pick.new_features += !is_arc;
        pick.new_kills += tk_elements_family(orderer->elements, held[index]) == TK_FAMILY_KILLS;
        pick.new_weight += orderer->weights[held[index]];
    }
    tk_gains_take(orderer->gains, test);
    return pick;
}

/* What a gain is divided by: the test's time, if that counts, and more the nearer it is to an
 * earlier test. Features are mostly seen in like company by like tests, which a sum over single
 * features misses. */
typedef struct {
    const TkOrderer *orderer;
    gboolean is_per_second;
    const TkBill *bill; /* or NULL */
    guint32 *distances; /* for each test, its least containment cost against a landmark */
    double *costs;
} Pricing;

static void set_distance(const Pricing *pricing, guint test, guint32 distance) {
    double seconds = 1;
    if (pricing->is_per_second)
        seconds = fmax(pricing->bill ? tk_bill_size(pricing->bill, test)
                                     : pricing->orderer->seconds[test],
                       SHORTEST_SECONDS);
    pricing->distances[test] = distance;
    pricing->costs[test] = seconds / sqrt(sqrt(distance + 1.0));
}

static void add_landmark(const Pricing *pricing, guint landmark) {
    const TkOverlap *overlap = pricing->orderer->overlap;
    guint count = tk_suite_size(pricing->orderer->suite);
    g_autofree guint32 *shared = g_new(guint32, count);
    tk_overlap_row(overlap, landmark, shared);
    for (guint test = 0; test < count; test++)
        set_distance(pricing, test,
                     MIN(pricing->distances[test], tk_overlap_total(overlap, test) - shared[test]));
}

double tk_order_prepay(const TkOrderer *orderer, TkBill *bill) {
    tk_bill_restart(bill);
    double price = 0;
    for (guint test = 0; test < tk_suite_size(orderer->suite); test++)
        price += tk_is_prepaid(orderer, test) ? tk_bill_pay(bill, test) : 0;
    return price;
}

/* Whatever lowers a price is paid out of the room, so a test that does not fit never will. */
static gboolean fits(guint test, gconstpointer data) {
    const TkOrderRule *rule = data;
    return !rule->bill || tk_bill_price(rule->bill, test) <= rule->room;
}

GArray *tk_order(TkOrderer *orderer, TkOrderRule rule) {
    guint count = tk_suite_size(orderer->suite);
    g_autofree guint32 *distances = g_new0(guint32, count);
    g_autofree double *costs = g_new(double, count);
    Pricing pricing = {orderer, rule.is_per_second, rule.bill, distances, costs};
    for (guint test = 0; test < count; test++)
        set_distance(&pricing, test, tk_overlap_total(orderer->overlap, test));
    tk_gains_restart(orderer->gains);
    if (rule.bill)
        tk_order_prepay(orderer, rule.bill);
    GArray *picks = g_array_new(FALSE, FALSE, sizeof(TkPick));
    g_autoptr(TkStage) stage = tk_stage_begin("ordering the tests", count);
    for (TkTier tier = 0; tier < TK_TIER_COUNT; tier++) {
        g_autoptr(TkQueue) queue =
            tk_queue_new(tk_gains_of_tests(orderer->gains), costs, orderer->ranks);
        for (guint test = 0; test < count; test++) {
            if (orderer->tiers[test] == tier && (!rule.is_candidate || rule.is_candidate[test]))
                tk_queue_add(queue, test);
        }
        guint misfits = 0;
        for (guint test = 0; tk_queue_take(queue, &test); tk_stage_advance(stage, 1)) {
            if (!fits(test, &rule)) {
                if (++misfits % (count / MOST_SIFTS + 1) == 0)
                    tk_queue_sift(queue, fits, &rule);
                continue;
            }
            rule.room -= rule.bill ? tk_bill_pay(rule.bill, test) : 0;
            TkPick pick = take(orderer, test);
            if (g_array_append_val(picks, pick)->len <= LANDMARKS)
                add_landmark(&pricing, test);
        }
    }
    return picks;
}
