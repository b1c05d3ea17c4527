#include "advise/eligibility.h"

#include "measure/facts/assertions.h"

#include <math.h>
#include <string.h>

#define SECONDS_OF_A_STEP 1e-9

TkEligibility tk_eligibility(const TkTest *test) {
    TkOutcome outcome = tk_test_latest_run(test)->outcome;
    if (tk_outcome_is_failure(outcome))
        return TK_INELIGIBLE_FAILING;
    if (outcome != TK_OUTCOME_PASSED)
        return TK_INELIGIBLE_UNPROVEN;
    if (test->is_unconfirmed)
        return TK_INELIGIBLE_UNCONFIRMED;
    if (tk_test_is_flaky(test))
        return TK_INELIGIBLE_FLAKY;
    if (tk_test_has_tag(test, TK_TAG_PARTIAL))
        return TK_INELIGIBLE_PARTIAL;
    return tk_profile_is_empty(&test->profile) ? TK_INELIGIBLE_EMPTY : TK_ELIGIBLE;
}

/* What preference goes by. */
typedef struct {
    guint number;
    gboolean has_ever_failed;
    guint priority;
    int assertion_count;
    double effort;
    const char *name;
} Merits;

/* A time that testkin measures differs on each recording, and must not choose a keeper. The steps
 * that the test took stand for it. An imported time is a given. */
static double effort_of(const TkTest *test) {
    if (!test->launch.command) {
        double seconds = tk_test_latest_run(test)->seconds;
        return isnan(seconds) ? INFINITY : seconds;
    }
    const TkFeatureSet *blocks = test->profile.sets[TK_KIND_BLOCK];
    double steps = 0;
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++)
        steps += (double)tk_feature_set_count_at(blocks, index);
    return steps * SECONDS_OF_A_STEP;
}

static Merits merits_of(const TkSuite *suite, guint number) {
    const TkTest *test = tk_suite_test(suite, number);
    g_autoptr(GPtrArray) assertions = test->facts ? tk_assertions_of(test, NULL) : NULL;
    return (Merits){number,          tk_test_has_ever_failed(test),
                    test->priority,  assertions ? (int)assertions->len : 0,
                    effort_of(test), test->name};
}

static int compare_merits(gconstpointer first, gconstpointer second) {
    const Merits *left = first;
    const Merits *right = second;
    int order = right->has_ever_failed - left->has_ever_failed;
    if (order == 0)
        order = (left->priority > right->priority) - (left->priority < right->priority);
    if (order == 0)
        order = right->assertion_count - left->assertion_count;
    if (order == 0)
        order = (left->effort > right->effort) - (left->effort < right->effort);
    return order != 0 ? order : strcmp(left->name, right->name);
}

guint *tk_preference_ranks(const TkSuite *suite) {
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(Merits));
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        Merits merits = merits_of(suite, test);
        g_array_append_val(order, merits);
    }
    g_array_sort(order, compare_merits);
    guint *ranks = g_new(guint, order->len);
    for (guint rank = 0; rank < order->len; rank++)
        ranks[g_array_index(order, Merits, rank).number] = rank;
    return ranks;
}

gboolean tk_has_usable_profile(const TkTest *test) {
    return !tk_test_has_tag(test, TK_TAG_PARTIAL) && !tk_profile_is_empty(&test->profile) &&
           tk_test_latest_run(test)->outcome != TK_OUTCOME_SKIPPED;
}
