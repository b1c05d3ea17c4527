#include "advise/grouping.h"

#include "advise/shuffle.h"

struct TkGrouping {
    GPtrArray *rivals; /* for each test, a GArray of guint */
    gboolean *is_pinned;
};

TkGrouping *tk_grouping_new(guint test_count) {
    TkGrouping *grouping = g_new(TkGrouping, 1);
    grouping->rivals = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint test = 0; test < test_count; test++)
        g_ptr_array_add(grouping->rivals, g_array_new(FALSE, FALSE, sizeof(guint)));
    grouping->is_pinned = g_new0(gboolean, test_count);
    return grouping;
}

void tk_grouping_free(TkGrouping *grouping) {
    g_ptr_array_unref(grouping->rivals);
    g_free(grouping->is_pinned);
    g_free(grouping);
}

void tk_grouping_add_rivals(TkGrouping *grouping, guint first, guint second) {
    g_array_append_val(grouping->rivals->pdata[first], second);
    g_array_append_val(grouping->rivals->pdata[second], first);
}

void tk_grouping_pin(TkGrouping *grouping, guint test) {
    grouping->is_pinned[test] = TRUE;
}

static gboolean has_included_rival(const GArray *rivals, const gboolean *is_included) {
    for (guint index = 0; index < rivals->len; index++) {
        if (is_included[g_array_index(rivals, guint, index)])
            return TRUE;
    }
    return FALSE;
}

gboolean *tk_grouping_choose(const TkGrouping *grouping, guint32 seed, guint most) {
    guint count = grouping->rivals->len;
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree guint *order = g_new0(guint, count);
    tk_shuffle(order, count, random);
    gboolean *is_included = g_memdup2(grouping->is_pinned, count * sizeof(gboolean));
    guint included = 0;
    for (guint test = 0; test < count; test++)
        included += is_included[test];
    for (guint index = 0; index < count && included < most; index++) {
        guint test = order[index];
        if (is_included[test] || has_included_rival(grouping->rivals->pdata[test], is_included))
            continue;
        is_included[test] = TRUE;
        included++;
    }
    return is_included;
}
