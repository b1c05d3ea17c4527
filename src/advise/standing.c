#include "advise/standing.h"

#include "measure/assertions.h"

#include <math.h>
#include <string.h>

TkStanding tk_standing(const TkTest *test) {
    TkOutcome outcome = tk_test_latest_run(test)->outcome;
    if (tk_outcome_is_failure(outcome))
        return TK_STANDING_FAILING;
    if (outcome != TK_OUTCOME_PASSED)
        return TK_STANDING_UNPROVEN;
    if (test->is_unconfirmed)
        return TK_STANDING_UNCONFIRMED;
    if (tk_test_is_flaky(test))
        return TK_STANDING_FLAKY;
    if (tk_test_has_tag(test, TK_TAG_PARTIAL))
        return TK_STANDING_PARTIAL;
    return tk_profile_is_empty(&test->profile) ? TK_STANDING_EMPTY : TK_STANDING_SOUND;
}

static double seconds_of(const TkTest *test) {
    double seconds = tk_test_latest_run(test)->seconds;
    return isnan(seconds) ? INFINITY : seconds;
}

static int assertion_count(const TkTest *test) {
    g_autoptr(GPtrArray) assertions = tk_assertions_of(test, NULL);
    return (int)assertions->len;
}

static int compare_preference(gconstpointer first, gconstpointer second, gpointer suite) {
    const TkTest *left = tk_suite_test(suite, *(const guint *)first);
    const TkTest *right = tk_suite_test(suite, *(const guint *)second);
    int order = tk_test_has_ever_failed(right) - tk_test_has_ever_failed(left);
    if (order == 0)
        order = (left->priority > right->priority) - (left->priority < right->priority);
    if (order == 0 && (left->facts || right->facts))
        order = assertion_count(right) - assertion_count(left);
    if (order == 0)
        order = (seconds_of(left) > seconds_of(right)) - (seconds_of(left) < seconds_of(right));
    return order != 0 ? order : strcmp(left->name, right->name);
}

guint *tk_preference_ranks(const TkSuite *suite) {
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint test = 0; test < tk_suite_size(suite); test++)
        g_array_append_val(order, test);
    g_array_sort_with_data(order, compare_preference, (gpointer)suite);
    guint *ranks = g_new(guint, order->len);
    for (guint rank = 0; rank < order->len; rank++)
        ranks[g_array_index(order, guint, rank)] = rank;
    return ranks;
}
