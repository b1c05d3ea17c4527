#include "advise/selection.h"

#include "advise/eligibility.h"
#include "advise/queue.h"
#include "util/error.h"
#include "util/stage.h"

#include <math.h>

/* So that 0.1 s and 0.2 s fit in 0.3 s. */
#define SLACK 1e-9

double tk_budget_size(TkBudget budget, const TkSuite *suite) {
    guint count = 0;
    for (guint test = 0; test < tk_suite_size(suite); test++)
        count += tk_test_latest_run(tk_suite_test(suite, test))->outcome != TK_OUTCOME_SKIPPED;
    if (budget.unit == TK_BUDGET_PERCENT)
        return floor(count * budget.amount / 100 + SLACK);
    return budget.amount + (budget.unit == TK_BUDGET_SECONDS ? SLACK : 0);
}

static guint64 weight_of(const GArray *picks) {
    guint64 weight = 0;
    for (guint index = 0; index < picks->len; index++)
        weight += tk_pick_at(picks, index)->new_weight;
    return weight;
}

/* By gain for each second, a few quick tests can shut out one long one that is worth far more. */
static GArray *fill_time(TkOrderer *orderer, TkOrderRule rule) {
    g_autoptr(GArray) by_test = tk_order(orderer, rule);
    rule.is_per_second = TRUE;
    g_autoptr(GArray) by_second = tk_order(orderer, rule);
    return g_array_ref(weight_of(by_test) > weight_of(by_second) ? by_test : by_second);
}

GArray *tk_select(TkOrderer *orderer, TkBudget budget, GError **error) {
    gboolean is_time = budget.unit == TK_BUDGET_SECONDS;
    if (is_time && !orderer->seconds) {
        tk_fail(error, "the store has no run times: give a share or a number of tests");
        return NULL;
    }
    g_autoptr(TkBill) bill =
        tk_bill_new(orderer->suite, is_time ? orderer->seconds : NULL, budget.billing);
    guint always = 0;
    double needed = tk_order_prepay(orderer, bill);
    double smallest = INFINITY;
    for (guint test = 0; test < tk_suite_size(orderer->suite); test++) {
        always += tk_is_prepaid(orderer, test);
        if (orderer->is_relevant[test] && !orderer->is_always_run[test] &&
            tk_test_latest_run(tk_suite_test(orderer->suite, test))->outcome != TK_OUTCOME_SKIPPED)
            smallest = MIN(smallest, tk_bill_price(bill, test));
    }
    double room = tk_budget_size(budget, orderer->suite) - needed;
    const char *unit = is_time ? " s" : "";
    if (room < 0)
        tk_fail(error,
                "it cannot hold the %u that must always run, as they are pinned or "
                "have no usable profile (see \"testkin tests\"): give at least %g%s",
                always, is_time ? ceil(needed * 1000) / 1000 : needed, unit);
    else if (always == 0 && room < smallest && isfinite(smallest))
        tk_fail(error, "it holds no test%s: give at least %g%s",
                budget.billing.unit_of && !is_time
                    ? ", with those that its runner cannot part from it"
                    : "",
                is_time ? ceil(smallest * 1000) / 1000 : smallest, unit);
    if (*error)
        return NULL;
    TkOrderRule rule = {orderer->is_relevant, FALSE, room, bill};
    return is_time ? fill_time(orderer, rule) : tk_order(orderer, rule);
}

typedef struct {
    const TkOrderer *orderer;
    const guint32 *is_needed; /* for each element */
    gboolean *is_chosen;
} Cover;

static gboolean is_eligible(const TkOrderer *orderer, guint test) {
    return tk_eligibility(tk_suite_test(orderer->suite, test)) == TK_ELIGIBLE;
}

static gboolean has_need_alone(const Cover *cover, guint test, const guint32 *posting_counts) {
    guint count = 0;
    const guint32 *held = tk_elements_of(cover->orderer->elements, test, &count);
    for (guint index = 0; index < count; index++) {
        if (cover->is_needed[held[index]] && posting_counts[held[index]] == 1)
            return TRUE;
    }
    return FALSE;
}

/* Later tests may have made an earlier one needless. */
static void prune(const Cover *cover, const GArray *added, const guint32 *takers) {
    const TkElements *elements = cover->orderer->elements;
    g_autofree guint32 *posting_counts =
        g_memdup2(takers, (tk_elements_count(elements) + 1) * sizeof *takers);
    for (guint position = added->len; position-- > 0;) {
        guint test = g_array_index(added, guint, position);
        cover->is_chosen[test] = has_need_alone(cover, test, posting_counts);
        guint count = 0;
        const guint32 *held = tk_elements_of(elements, test, &count);
        for (guint index = 0; !cover->is_chosen[test] && index < count; index++)
            posting_counts[held[index]]--;
    }
}

/* Only an eligible test is relied on for an arc, a kind or a kill. */
static void cover_needs(const Cover *cover) {
    const TkOrderer *orderer = cover->orderer;
    guint count = tk_suite_size(orderer->suite);
    g_autofree gboolean *can_cover = g_new(gboolean, count);
    for (guint test = 0; test < count; test++)
        can_cover[test] = orderer->is_relevant[test] && is_eligible(orderer, test);
    g_autofree guint32 *posting_counts = tk_elements_count_postings(orderer->elements, can_cover);
    g_autoptr(TkGains) gains = tk_gains_new(orderer->overlap, cover->is_needed, TK_FADE_AT_ONCE);
    g_autoptr(TkQueue) queue = tk_queue_new(tk_gains_of_tests(gains), NULL, orderer->ranks);
    for (guint test = 0; test < count; test++) {
        if (!can_cover[test])
            continue;
        cover->is_chosen[test] |= has_need_alone(cover, test, posting_counts);
        if (cover->is_chosen[test])
            tk_gains_take(gains, test);
        else
            tk_queue_add(queue, test);
    }
    g_autoptr(GArray) added = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint test = 0; tk_queue_take(queue, &test) && tk_gains_of_tests(gains)[test] > 0;) {
        tk_gains_take(gains, test);
        g_array_append_val(added, test);
    }
    prune(cover, added, tk_gains_takers(gains));
}

GArray *tk_select_adequate(TkOrderer *orderer) {
    TK_STAGE("choosing the tests");
    const TkElements *elements = orderer->elements;
    g_autofree guint32 *is_needed = g_new(guint32, tk_elements_count(elements) + 1);
    for (guint32 element = 0; element < tk_elements_count(elements); element++) {
        guint8 family = tk_elements_family(elements, element);
        is_needed[element] =
            family == TK_FAMILY_ARCS || family == TK_FAMILY_KINDS || family == TK_FAMILY_KILLS;
    }
    g_autofree gboolean *is_chosen = g_new(gboolean, tk_suite_size(orderer->suite));
    for (guint test = 0; test < tk_suite_size(orderer->suite); test++)
        is_chosen[test] =
            orderer->is_relevant[test] &&
            (orderer->is_always_run[test] || !is_eligible(orderer, test) ||
             orderer->tiers[test] == TK_TIER_FAILED_BEFORE ||
             tk_test_has_tag(tk_suite_test(orderer->suite, test), TK_TAG_VARIES) ||
             (orderer->knows_kills && tk_has_unknown_kills(tk_suite_test(orderer->suite, test))));
    cover_needs(&(Cover){orderer, is_needed, is_chosen});
    return tk_order(orderer, (TkOrderRule){is_chosen, .room = INFINITY});
}
