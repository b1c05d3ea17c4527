#include "advise/concurrent.h"

#include "advise/eligibility.h"
#include "advise/partners.h"
#include "util/stage.h"

/* Whether it can be relied on to pass beside others: it is eligible, and no fixture. */
static gboolean can_join(const TkTest *test) {
    return tk_eligibility(test) == TK_ELIGIBLE && !tk_test_has_tag(test, TK_TAG_FIXTURE);
}

GPtrArray *tk_concurrent_groups(const TkSuite *suite, const GArray *picks, guint most) {
    g_autoptr(TkStage) stage = tk_stage_begin("finding like tests", picks->len);
    guint count = tk_suite_size(suite);
    g_autoptr(TkElements) elements = tk_coverage_elements(suite);
    g_autofree gboolean *is_free = g_new(gboolean, count);
    for (guint test = 0; test < count; test++)
        is_free[test] = can_join(tk_suite_test(suite, test)) && elements->of_test[test].count > 0;
    g_autoptr(TkPartners) partners = tk_partners_new(elements, is_free);

    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint index = 0; index < picks->len; index++) {
        g_autoptr(GArray) group =
            tk_partners_take(partners, tk_pick_at(picks, index)->test, most - 1);
        if (group->len > 1)
            g_ptr_array_add(groups, g_steal_pointer(&group));
        tk_stage_advance(stage, 1);
    }
    return groups;
}
