#include "cli/order_evaluation.h"

#include "advise/order_score.h"
#include "cli/messages.h"
#include "cli/planning.h"

#include <math.h>
#include <stdio.h>

static char *usual_budgets[] = {"5%", "10%", "20%", "50%", NULL};

typedef struct {
    TkOrderer *orderer;
    const TkFaults *faults;
    const GArray *by_coverage;
    double own_apfd;
    TkTable *table;
} Evaluation;

static void add_row(const Evaluation *evaluation, const char *method, const char *budget,
                    TkOrderScore score) {
    tk_table_add_text(evaluation->table, method);
    tk_table_add_text(evaluation->table, budget);
    tk_table_add_real(evaluation->table, score.tests, 0);
    tk_table_add_real(evaluation->table, score.apfd, 3);
    tk_table_add_real(evaluation->table, score.lost, 1);
    tk_table_add_integer(evaluation->table, evaluation->faults->count);
}

static void add_rows(const Evaluation *evaluation, const char *label, TkBudget budget,
                     const GArray *picks) {
    TkOrderScore own = {NAN, evaluation->own_apfd, NAN};
    if (picks) {
        g_autoptr(GArray) tests = tk_order_of_picks(picks);
        own.tests = tests->len;
        own.lost = tk_order_faults_lost(tests, evaluation->faults);
    }
    const TkOrderer *orderer = evaluation->orderer;
    add_row(evaluation, "testkin", label, own);
    add_row(evaluation, "greedy", label,
            tk_order_score(orderer, evaluation->by_coverage, budget, evaluation->faults));
    add_row(evaluation, "random", label,
            tk_order_score_by_chance(orderer, budget, evaluation->faults));
}

/* A budget that the user did not ask for may be impossible, and then only has no score. */
static gboolean score_budget(const Evaluation *evaluation, const char *text, gboolean must_hold,
                             GError **error) {
    TkBudget budget;
    g_autoptr(GError) cause = NULL;
    if (!tk_budget_read(text, &budget, error))
        return FALSE;
    g_autoptr(GArray) picks = tk_select(evaluation->orderer, budget, must_hold ? error : &cause);
    if (*error) {
        g_prefix_error(error, "--budget %s: ", text);
        return FALSE;
    }
    if (cause)
        tk_notice("testkin makes no selection at %s: %s", text, cause->message);
    add_rows(evaluation, text, budget, picks);
    return TRUE;
}

gboolean tk_evaluate_orders(const TkOptions *options, const TkSuite *suite, const TkFaults *faults,
                            GStrv budgets, GError **error) {
    g_autoptr(TkOrderer) orderer =
        tk_orderer_new(suite, options->settings.methods[TK_METHOD_CONTAINMENT].weights,
                       (const char **)options->settings.keep, NULL);
    g_autoptr(GArray) picks = tk_order(orderer, (TkOrderRule){.room = INFINITY});
    g_autoptr(GArray) order = tk_order_of_picks(picks);
    g_autoptr(GArray) by_coverage = tk_order_by_coverage(suite, orderer->ranks);
    g_autoptr(TkTable) table =
        tk_table_new(options->format, "method budget tests apfd faults_lost faults");
    Evaluation evaluation = {orderer, faults, by_coverage, tk_order_apfd(order, faults), table};
    for (GStrv budget = budgets ? budgets : usual_budgets; *budget; budget++) {
        if (!score_budget(&evaluation, *budget, budgets != NULL, error))
            return FALSE;
    }
    if (!budgets) {
        g_autoptr(GArray) adequate = tk_select_adequate(orderer);
        add_rows(&evaluation, "adequate", (TkBudget){TK_BUDGET_TESTS, adequate->len}, adequate);
    }
    tk_table_print(table);
    if (tk_test_has_ever_failed(tk_suite_test(suite, tk_pick_at(picks, 0)->test)))
        tk_notice("tests that have failed go first, which flatters testkin if they failed on these "
                  "very faults");
    if (options->format == TK_FORMAT_TEXT)
        printf("\nAPFD is for the whole order: the nearer to 1, the sooner it finds the faults.\n"
               "\"greedy\" goes by additional blocks; \"random\" is the mean of %d orders.\n",
               TK_RANDOM_ORDERS);
    return TRUE;
}
