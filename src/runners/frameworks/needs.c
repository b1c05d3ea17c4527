#include "runners/frameworks/needs.h"

typedef struct {
    const TkAttempt *attempt;
    const TkCaseProgram *program;
    const GPtrArray *order;
    TkCase *subject;
    GError *error;
} Search;

/* Whether it passes after the cases from `first` up to `end`. */
static gboolean suffices(Search *search, guint first, guint end, gboolean if_untried) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint index = first; index < end; index++)
        g_ptr_array_add(chosen, search->order->pdata[index]);
    if (!tk_cases_fit_a_filter(chosen))
        return if_untried;
    g_ptr_array_add(chosen, search->subject);
    g_auto(TkCaseRun) run = {0};
    return !search->error &&
           tk_case_run(search->attempt, search->program, chosen, TK_CASES_PATIENTLY, &run,
                       &search->error) &&
           tk_case_run_outcome(&run, search->subject) == TK_OUTCOME_PASSED;
}

gboolean tk_case_find_needs(const TkAttempt *attempt, const TkCaseProgram *program,
                            const GPtrArray *order, guint position, GHashTable *needed,
                            GError **error) {
    Search search = {attempt, program, order, order->pdata[position]};
    guint first = 0;
    guint end = position > 0 && suffices(&search, 0, position, TRUE) ? position : 0;
    while (end - first > 1) {
        guint middle = first + (end - first) / 2;
        if (suffices(&search, middle, end, FALSE))
            first = middle;
        else if (suffices(&search, first, middle, FALSE))
            end = middle;
        else
            break;
    }
    for (; first < end; first++)
        g_hash_table_add(needed, order->pdata[first]);
    if (search.error)
        g_propagate_error(error, search.error);
    return search.error == NULL;
}
