#include "verify/ledger.h"

#include "store/store.h"

struct TkLedger {
    TkSuite *suite;
    const char *store_path;
    TkStore *store;
    GHashTable *unsaved; /* TkResults by TkTest */
    gint64 latest_saving;
};

TkLedger *tk_ledger_new(TkSuite *suite, const char *store_path) {
    TkLedger *ledger = g_new(TkLedger, 1);
    *ledger = (TkLedger){suite, store_path, NULL,
                         g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tk_results_free),
                         g_get_monotonic_time()};
    return ledger;
}

void tk_ledger_free(TkLedger *ledger) {
    g_clear_pointer(&ledger->store, tk_store_close);
    g_hash_table_unref(ledger->unsaved);
    g_free(ledger);
}

static TkResults *all_results(TkTest *test) {
    if (!test->results)
        test->results = tk_results_new();
    return test->results;
}

static TkResults *unsaved_results(TkLedger *ledger, TkTest *test) {
    if (!g_hash_table_contains(ledger->unsaved, test))
        g_hash_table_insert(ledger->unsaved, test, tk_results_new());
    return g_hash_table_lookup(ledger->unsaved, test);
}

void tk_ledger_put(TkLedger *ledger, TkTest *test, const TkMutant *mutant, TkMutantStatus status) {
    tk_results_put(all_results(test), mutant->number, status);
    tk_results_put(unsaved_results(ledger, test), mutant->number, status);
}

void tk_ledger_set_problem(TkLedger *ledger, TkTest *test, const char *problem) {
    tk_results_set_problem(all_results(test), problem);
    tk_results_set_problem(unsaved_results(ledger, test), problem);
}

void tk_ledger_forget(TkLedger *ledger, TkTest *test) {
    g_clear_pointer(&test->results, tk_results_free);
    g_hash_table_remove(ledger->unsaved, test);
    unsaved_results(ledger, test)->replaces_earlier = TRUE;
}

void tk_ledger_mark_whole(TkLedger *ledger, TkTest *test) {
    all_results(test)->is_whole = unsaved_results(ledger, test)->is_whole = TRUE;
}

gboolean tk_ledger_save(TkLedger *ledger, GError **error) {
    if (g_hash_table_size(ledger->unsaved) == 0)
        return TRUE;
    if (!ledger->store)
        ledger->store = tk_store_open(ledger->store_path, TK_STORE_WRITE, error);
    gboolean is_saved =
        ledger->store && tk_store_add_results(ledger->store, ledger->suite, ledger->unsaved, error);
    g_hash_table_remove_all(ledger->unsaved);
    ledger->latest_saving = g_get_monotonic_time();
    return is_saved;
}

gboolean tk_ledger_save_if_due(TkLedger *ledger, GError **error) {
    return g_get_monotonic_time() - ledger->latest_saving < G_USEC_PER_SEC ||
           tk_ledger_save(ledger, error);
}
