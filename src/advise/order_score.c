#include "advise/order_score.h"

#include "advise/keepers.h"
#include "advise/queue.h"
#include "advise/shuffle.h"
#include "measure/search/copies.h"
#include "util/stage.h"

static GArray *new_order(void) {
    return g_array_new(FALSE, FALSE, sizeof(guint));
}

/* Returns how many faults are found, and sums the positions, from 1, at which each is first. */
static guint find_faults(const GArray *order, const TkFaults *faults, double *position_sum) {
    g_autofree gboolean *is_found = g_new0(gboolean, faults->count + 1);
    guint found = 0;
    for (guint position = 0; position < order->len && found < faults->count; position++) {
        const TkFeatureSet *own = faults->revealed->pdata[g_array_index(order, guint, position)];
        for (gsize index = 0; index < own->size; index++) {
            if (is_found[own->features[index]])
                continue;
            is_found[own->features[index]] = TRUE;
            *position_sum += position + 1;
            found++;
        }
    }
    return found;
}

double tk_order_apfd(const GArray *order, const TkFaults *faults) {
    double position_sum = 0;
    guint found = find_faults(order, faults, &position_sum);
    return 1 - (position_sum / found - 0.5) / order->len;
}

guint tk_order_faults_lost(const GArray *tests, const TkFaults *faults) {
    return faults->count - find_faults(tests, faults, &(double){0});
}

GArray *tk_order_of_picks(const GArray *picks) {
    GArray *order = new_order();
    for (guint index = 0; index < picks->len; index++)
        g_array_append_val(order, tk_pick_at(picks, index)->test);
    return order;
}

GArray *tk_order_at_random(guint test_count, GRand *random) {
    GArray *order = g_array_set_size(new_order(), test_count);
    tk_shuffle((guint *)(void *)order->data, test_count, random);
    return order;
}

/* A round takes at most one of some equal tests, so only the first of them takes part. It keeps its
 * elements, and stands for the best that is left. */
typedef struct {
    GArray *originals; /* that have a test left */
    guint *best;       /* these two for each original */
    guint *ranks;
    guint *worse; /* for each test: the next of its equals, or TK_NO_TEST */
} Equals;

static Equals chain_equals(TkElements *elements, const guint *ranks) {
    guint count = elements->test_count;
    Equals equals = {new_order(), g_new0(guint, count + 1), g_new0(guint, count + 1),
                     g_new0(guint, count + 1)};
    g_autofree guint *original_of = tk_copies_find(elements);
    g_autofree guint *by_rank = g_new0(guint, count + 1);
    for (guint test = 0; test < count; test++) {
        by_rank[ranks[test]] = test;
        equals.best[test] = TK_NO_TEST;
        if (original_of[test] == test)
            g_array_append_val(equals.originals, test);
        else
            elements->of_test[test].count = 0;
    }
    for (guint rank = count; rank-- > 0;) {
        guint original = original_of[by_rank[rank]];
        equals.worse[by_rank[rank]] = equals.best[original];
        equals.best[original] = by_rank[rank];
    }
    return equals;
}

static void cover_once(const Equals *equals, TkGains *gains, const guint *ranks, GArray *order) {
    tk_gains_restart(gains);
    g_autoptr(TkQueue) queue = tk_queue_new(tk_gains_of_tests(gains), NULL, equals->ranks);
    guint *originals = (void *)equals->originals->data;
    guint left = 0;
    for (guint index = 0; index < equals->originals->len; index++) {
        guint original = originals[index];
        if (equals->best[original] == TK_NO_TEST)
            continue;
        originals[left++] = original;
        equals->ranks[original] = ranks[equals->best[original]];
        tk_queue_add(queue, original);
    }
    g_array_set_size(equals->originals, left);
    guint before = order->len;
    for (guint original = 0; tk_queue_take(queue, &original);) {
        if (order->len > before && tk_gains_of_tests(gains)[original] == 0)
            break;
        tk_gains_take(gains, original);
        g_array_append_val(order, equals->best[original]);
        equals->best[original] = equals->worse[equals->best[original]];
    }
}

GArray *tk_order_by_coverage(const TkSuite *suite, const guint *ranks) {
    g_autoptr(TkStage) stage = tk_stage_begin("ordering by coverage", tk_suite_size(suite));
    g_autoptr(TkElements) elements = tk_coverage_elements(suite);
    Equals equals = chain_equals(elements, ranks);
    g_autofree guint32 *weights = g_new(guint32, tk_elements_count(elements) + 1);
    for (guint element = 0; element < tk_elements_count(elements); element++)
        weights[element] = 1;
    g_autoptr(TkOverlap) overlap = tk_overlap_new(elements);
    g_autoptr(TkGains) gains = tk_gains_new(overlap, weights, TK_FADE_AT_ONCE);
    GArray *order = new_order();
    for (; order->len < tk_suite_size(suite); stage->done = order->len)
        cover_once(&equals, gains, ranks, order);
    g_array_unref(equals.originals);
    g_free(equals.best);
    g_free(equals.ranks);
    g_free(equals.worse);
    return order;
}

GArray *tk_order_within(const GArray *order, const double *sizes, double room) {
    GArray *tests = new_order();
    for (guint position = 0; position < order->len; position++) {
        guint test = g_array_index(order, guint, position);
        if ((sizes ? sizes[test] : 1) > room)
            continue;
        room -= sizes ? sizes[test] : 1;
        g_array_append_val(tests, test);
    }
    return tests;
}

static TkOrderScore score_within(const TkOrderer *orderer, const GArray *order, TkBudgetUnit unit,
                                 double room, const TkFaults *faults) {
    g_autoptr(GArray) tests =
        tk_order_within(order, unit == TK_BUDGET_SECONDS ? orderer->seconds : NULL, room);
    return (TkOrderScore){tests->len, tk_order_apfd(order, faults),
                          tk_order_faults_lost(tests, faults)};
}

TkOrderScore tk_order_score(const TkOrderer *orderer, const GArray *order, TkBudget budget,
                            const TkFaults *faults) {
    return score_within(orderer, order, budget.unit, tk_budget_size(budget, orderer->suite),
                        faults);
}

TkOrderScore tk_order_score_by_chance(const TkOrderer *orderer, TkBudget budget,
                                      const TkFaults *faults) {
    TK_STAGE("scoring random orders");
    TkOrderScore sum = {0};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double room = tk_budget_size(budget, orderer->suite);
    for (guint round = 0; round < TK_RANDOM_ORDERS; round++) {
        g_autoptr(GArray) order = tk_order_at_random(tk_suite_size(orderer->suite), random);
        TkOrderScore own = score_within(orderer, order, budget.unit, room, faults);
        sum = (TkOrderScore){sum.tests + own.tests, sum.apfd + own.apfd, sum.lost + own.lost};
    }
    return (TkOrderScore){sum.tests / TK_RANDOM_ORDERS, sum.apfd / TK_RANDOM_ORDERS,
                          sum.lost / TK_RANDOM_ORDERS};
}
