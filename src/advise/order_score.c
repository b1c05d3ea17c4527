#include "advise/order_score.h"

#include "advise/queue.h"
#include "advise/shuffle.h"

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

GArray *tk_order_by_coverage(const TkSuite *suite, const guint *ranks) {
    guint count = tk_suite_size(suite);
    g_autoptr(TkElements) elements = tk_coverage_elements(suite);
    g_autofree guint32 *weights = g_new(guint32, tk_elements_count(elements) + 1);
    for (guint element = 0; element < tk_elements_count(elements); element++)
        weights[element] = 1;
    g_autoptr(TkOverlap) overlap = tk_overlap_new(elements);
    g_autoptr(TkGains) gains = tk_gains_new(overlap, weights, TK_FADE_AT_ONCE);
    g_autofree gboolean *is_taken = g_new0(gboolean, count);
    GArray *order = new_order();
    while (order->len < count) {
        tk_gains_restart(gains);
        g_autoptr(TkQueue) queue = tk_queue_new(tk_gains_of_tests(gains), NULL, ranks);
        for (guint test = 0; test < count; test++) {
            if (!is_taken[test])
                tk_queue_add(queue, test);
        }
        gboolean has_gained = FALSE;
        for (guint test = 0; tk_queue_take(queue, &test);) {
            if (has_gained && tk_gains_of_tests(gains)[test] == 0)
                break;
            has_gained |= tk_gains_of_tests(gains)[test] > 0;
            tk_gains_take(gains, test);
            is_taken[test] = TRUE;
            g_array_append_val(order, test);
        }
    }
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

TkOrderScore tk_order_score(const TkOrderer *orderer, const GArray *order, TkBudget budget,
                            const TkFaults *faults) {
    g_autoptr(GArray) tests =
        tk_order_within(order, budget.unit == TK_BUDGET_SECONDS ? orderer->seconds : NULL,
                        tk_budget_size(budget, orderer->suite));
    return (TkOrderScore){tests->len, tk_order_apfd(order, faults),
                          tk_order_faults_lost(tests, faults)};
}

TkOrderScore tk_order_score_by_chance(const TkOrderer *orderer, TkBudget budget,
                                      const TkFaults *faults) {
    TkOrderScore sum = {0};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < TK_RANDOM_ORDERS; round++) {
        g_autoptr(GArray) order = tk_order_at_random(tk_suite_size(orderer->suite), random);
        TkOrderScore own = tk_order_score(orderer, order, budget, faults);
        sum = (TkOrderScore){sum.tests + own.tests, sum.apfd + own.apfd, sum.lost + own.lost};
    }
    return (TkOrderScore){sum.tests / TK_RANDOM_ORDERS, sum.apfd / TK_RANDOM_ORDERS,
                          sum.lost / TK_RANDOM_ORDERS};
}
