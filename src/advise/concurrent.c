#include "advise/concurrent.h"

#include "advise/eligibility.h"
#include "measure/search/overlap.h"

/* The least Jaccard similarity to a set's first test, apart from the code that all tests run. */
#define LEAST_SIMILARITY 0.25

typedef struct {
    guint test;
    double similarity;
} Partner;

/* Whether it can be relied on to pass beside others: it is eligible, and no fixture. */
static gboolean can_join(const TkTest *test) {
    return tk_eligibility(test) == TK_ELIGIBLE && !tk_test_has_tag(test, TK_TAG_FIXTURE);
}

static int compare_partners(gconstpointer first, gconstpointer second) {
    double left = ((const Partner *)first)->similarity;
    double right = ((const Partner *)second)->similarity;
    return (left < right) - (left > right);
}

static GArray *find_partners(const TkOverlap *overlap, guint test, guint count,
                             const gboolean *is_free, guint32 universal) {
    g_autofree guint32 *shared = g_new(guint32, count);
    tk_overlap_row(overlap, test, shared);
    GArray *partners = g_array_new(FALSE, FALSE, sizeof(Partner));
    for (guint other = 0; other < count; other++) {
        if (!is_free[other])
            continue;
        Partner partner = {other, tk_overlap_similarity(overlap, test, other, shared, universal)};
        if (partner.similarity >= LEAST_SIMILARITY)
            g_array_append_val(partners, partner);
    }
    g_array_sort(partners, compare_partners);
    return partners;
}

GPtrArray *tk_concurrent_groups(const TkSuite *suite, const GArray *picks, guint most) {
    guint count = tk_suite_size(suite);
    g_autoptr(TkElements) elements = tk_coverage_elements(suite);
    g_autoptr(TkOverlap) overlap = tk_overlap_new(elements);
    g_autofree gboolean *is_free = g_new(gboolean, count);
    for (guint test = 0; test < count; test++)
        is_free[test] = can_join(tk_suite_test(suite, test)) && tk_overlap_total(overlap, test) > 0;
    guint32 universal = tk_elements_universal_weight(elements, is_free);

    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint index = 0; index < picks->len; index++) {
        guint first = tk_pick_at(picks, index)->test;
        if (!is_free[first])
            continue;
        is_free[first] = FALSE;
        g_autoptr(GArray) partners = find_partners(overlap, first, count, is_free, universal);
        if (partners->len == 0)
            continue;
        GArray *group = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(guint)), &first, 1);
        for (guint position = 0; position < MIN(partners->len, most - 1); position++) {
            guint partner = g_array_index(partners, Partner, position).test;
            is_free[partner] = FALSE;
            g_array_append_val(group, partner);
        }
        g_ptr_array_add(groups, group);
    }
    return groups;
}
