#include "verify/borrowing.h"

static void add_blocks(TkTest *test, const GPtrArray *mutants) {
    g_autoptr(TkFeatureSet) earlier = test->profile.sets[TK_KIND_BORROWED];
    g_autoptr(GArray) items = tk_items_new();
    tk_items_add_set(items, earlier);
    for (guint index = 0; index < mutants->len; index++)
        tk_items_add(items, tk_feature(((const TkMutant *)mutants->pdata[index])->site, 0), 1);
    test->profile.sets[TK_KIND_BORROWED] = tk_feature_set_new(items);
}

gboolean tk_borrow(TkLedger *ledger, TkTest *test, const GPtrArray *mutants) {
    gboolean has_new = FALSE;
    for (guint index = 0; index < mutants->len; index++) {
        if (tk_mutant_is_reached(mutants->pdata[index], &test->profile))
            continue;
        tk_ledger_put(ledger, test, mutants->pdata[index], TK_MUTANT_UNTRIED);
        has_new = TRUE;
    }
    if (has_new)
        add_blocks(test, mutants);
    return has_new;
}

static GPtrArray *list_borrowed(const TkSuite *suite, const TkTest *test) {
    GPtrArray *mutants = g_ptr_array_new();
    g_autoptr(GList) numbers =
        test->results ? g_hash_table_get_keys(test->results->statuses) : NULL;
    for (const GList *link = numbers; link; link = link->next) {
        TkMutant *mutant = suite->mutants->all->pdata[GPOINTER_TO_UINT(link->data)];
        if (!tk_mutant_is_reached(mutant, &test->profile))
            g_ptr_array_add(mutants, mutant);
    }
    return mutants;
}

void tk_borrow_again(TkLedger *ledger, TkSuite *suite) {
    g_autoptr(GHashTable) current = NULL;
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        TkTest *test = suite->tests->pdata[number];
        g_autoptr(GPtrArray) mutants = list_borrowed(suite, test);
        if (mutants->len == 0)
            continue;
        current = current ? current : tk_suite_function_set(suite);
        gboolean holds = TRUE;
        for (guint index = 0; holds && index < mutants->len; index++)
            holds = g_hash_table_contains(
                current, tk_sites_get(suite->sites, ((const TkMutant *)mutants->pdata[index])->site)
                             ->function);
        if (holds)
            add_blocks(test, mutants);
        else
            tk_ledger_forget(ledger, test);
    }
}
