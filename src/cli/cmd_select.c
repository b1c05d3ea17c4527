#include "cli/filter_options.h"
#include "cli/messages.h"
#include "runners/runner.h"
#include "util/error.h"

#include <stdio.h>

static void print_conclusion(const TkPlanning *planning, const GArray *picks) {
    guint kept = 0;
    guint killed = 0;
    guint all[TK_FAMILY_KILLS + 1] = {0};
    for (guint index = 0; index < picks->len; index++) {
        kept += tk_pick_at(picks, index)->new_arcs;
        killed += tk_pick_at(picks, index)->new_kills;
    }
    for (guint32 element = 0; element < tk_elements_count(planning->orderer->elements); element++)
        all[tk_elements_family(planning->orderer->elements, element)]++;
    g_autofree char *share = tk_planning_describe_share(planning, picks);
    putchar('\n');
    tk_say("Selected %s, with %u of the suite's %u arcs and blocks without one.", share, kept,
           all[TK_FAMILY_ARCS]);
    if (planning->orderer->knows_kills)
        tk_say("They kill %u of the %u mutants that the suite is known to kill.", killed,
               all[TK_FAMILY_KILLS]);
    tk_say("Tests that were added since the recording are not listed: run those too.");
}

/* `budget` is NULL for an adequate selection. */
static GArray *choose(const TkPlanning *planning, const char *budget, GError **error) {
    if (budget)
        return tk_planning_select(planning, budget, error);
    if (planning->orderer->unverified > 0)
        tk_notice("tests whose kills are not all known, and which --adequate therefore keeps: %u; "
                  "\"testkin verify --all\" runs them",
                  planning->orderer->unverified);
    return tk_select_adequate(planning->orderer);
}

TkExit tk_command_select(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkPlanningFlags) flags = {0};
    g_auto(TkFilterFlags) filter = {0};
    g_autofree char *budget = NULL;
    gboolean is_adequate = FALSE;
    const GOptionEntry entries[] = {
        {"budget", 0, 0, G_OPTION_ARG_FILENAME, &budget,
         "The best tests for a share of the suite, a number or a time", "20%|300|5m"},
        {"adequate", 0, 0, G_OPTION_ARG_NONE, &is_adequate,
         "Few tests that keep every arc and, after \"verify --all\", every kill and kind", NULL},
        TK_PLANNING_OPTIONS(&flags),
        TK_FILTER_OPTIONS(&filter),
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    g_auto(TkPlanning) planning = {0};
    if (!tk_options_parse(command, &TK_JUDGING_SYNTAX(entries, 0), arguments, &options, error) ||
        !tk_filter_flags_check(&filter, &options, error))
        return TK_EXIT_BAD_INPUT;
    flags.asks_runners = filter.runner != NULL;
    if ((budget != NULL) == is_adequate)
        tk_fail(error, "select needs either --budget 20%%|300|5m or --adequate; \"testkin impact\" "
                       "lists all tests that a change touches");
    if (*error || (budget && !tk_budget_read(budget, &(TkBudget){0}, error)) ||
        !tk_planning_load(&planning, &flags, &options, 0, error))
        return TK_EXIT_BAD_INPUT;
    if (filter.runner)
        planning.billing = (TkBilling){tk_runner_named(filter.runner)->unit_of, TRUE};
    g_autoptr(GArray) picks = choose(&planning, budget, error);
    if (picks && picks->len == 0 && !filter.runner)
        tk_fail(error, "the selection is empty, as the change touches no recorded test; nothing is "
                       "written, since a runner may take an empty list for all tests");
    if (!picks || *error)
        return TK_EXIT_BAD_INPUT;
    if (filter.runner) {
        gboolean has_gone = FALSE;
        TkExit status =
            tk_filter_print_if_present(&filter, &options, &planning, picks, &has_gone, error);
        if (!has_gone)
            return status;
        /* Those may have stood in for tests that are still there. */
        tk_planning_renew(&planning, &flags, &options);
        g_autoptr(GArray) others = choose(&planning, budget, error);
        return others ? tk_filter_print(&filter, &options, &planning, others, error)
                      : TK_EXIT_BAD_INPUT;
    }
    tk_planning_print_picks(&planning, picks, options.format);
    if (tk_format_is_for_people(options.format))
        print_conclusion(&planning, picks);
    return TK_EXIT_DONE;
}
