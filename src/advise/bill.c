#include "advise/bill.h"

#include "util/strings.h"

/* The arrays have an entry for each test. A unit or a command is known by its first test. */
struct TkBill {
    guint count;
    guint *units;
    guint *commands;
    double *sizes;  /* of units */
    double *starts; /* of commands */
    gboolean *is_unit_paid;
    gboolean *is_start_paid;
};

/* Takes `key`, which may be NULL. */
static guint first_with(GHashTable *firsts, char *key, guint test) {
    gpointer first = NULL;
    if (key && g_hash_table_lookup_extended(firsts, key, NULL, &first)) {
        g_free(key);
        return GPOINTER_TO_UINT(first);
    }
    if (key)
        g_hash_table_insert(firsts, key, GUINT_TO_POINTER(test));
    return test;
}

TkBill *tk_bill_new(const TkSuite *suite, const double *seconds, TkBilling billing) {
    guint count = tk_suite_size(suite);
    TkBill *bill = g_new(TkBill, 1);
    *bill = (TkBill){count,
                     g_new(guint, count),
                     g_new(guint, count),
                     g_new0(double, count),
                     g_new0(double, count),
                     g_new0(gboolean, count),
                     g_new0(gboolean, count)};
    g_autoptr(GHashTable) units = tk_string_table_new();
    g_autoptr(GHashTable) commands = tk_string_table_new();
    for (guint number = 0; number < count; number++) {
        const TkTest *test = tk_suite_test(suite, number);
        gboolean has_start = seconds && billing.has_starts && test->start_seconds > 0 && test->job;
        bill->units[number] =
            first_with(units, billing.unit_of ? billing.unit_of(test) : NULL, number);
        bill->commands[number] = first_with(
            commands, has_start ? g_strjoin("\n", test->job, test->suite, NULL) : NULL, number);
        if (has_start)
            bill->starts[bill->commands[number]] = test->start_seconds;
        if (!test->is_gone && tk_test_latest_run(test)->outcome != TK_OUTCOME_SKIPPED)
            bill->sizes[bill->units[number]] += seconds ? seconds[number] : 1;
    }
    return bill;
}

void tk_bill_free(TkBill *bill) {
    g_free(bill->units);
    g_free(bill->commands);
    g_free(bill->sizes);
    g_free(bill->starts);
    g_free(bill->is_unit_paid);
    g_free(bill->is_start_paid);
    g_free(bill);
}

double tk_bill_size(const TkBill *bill, guint test) {
    return bill->sizes[bill->units[test]];
}

double tk_bill_price(const TkBill *bill, guint test) {
    guint command = bill->commands[test];
    return (bill->is_unit_paid[bill->units[test]] ? 0 : tk_bill_size(bill, test)) +
           (bill->is_start_paid[command] ? 0 : bill->starts[command]);
}

double tk_bill_pay(TkBill *bill, guint test) {
    double price = tk_bill_price(bill, test);
    bill->is_unit_paid[bill->units[test]] = bill->is_start_paid[bill->commands[test]] = TRUE;
    return price;
}

void tk_bill_restart(TkBill *bill) {
    for (guint test = 0; test < bill->count; test++)
        bill->is_unit_paid[test] = bill->is_start_paid[test] = FALSE;
}
