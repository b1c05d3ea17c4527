#include "cli/gate_report.h"
#include "cli/messages.h"
#include "util/error.h"

#include <math.h>

static TkExit status_of(const TkGating *gating) {
    for (guint index = 0; !isnan(gating->least) && index < gating->rows->len; index++) {
        if (tk_novelty_fails(g_array_index(gating->rows, TkGateRow, index).verdict))
            return TK_EXIT_FAILED;
    }
    return TK_EXIT_DONE;
}

TkExit tk_command_novelty(const TkCommand *command, GStrv arguments, GError **error) {
    g_autofree char *base = NULL;
    g_autofree char *least = NULL;
    g_autofree char *sarif = NULL;
    gboolean annotates = FALSE;
    g_auto(TkOptions) options = {0};
    g_auto(TkGating) gating = {&options, .least = NAN};
    g_auto(TkVerification) verification = TK_VERIFICATION_INIT(TK_SECONDS_UNASKED);
    const GOptionEntry entries[] = {
        {"base", 0, 0, G_OPTION_ARG_FILENAME, &base,
         "The store of the existing tests; those that it lacks are new", "STORE"},
        {"trust-base", 0, 0, G_OPTION_ARG_NONE, &gating.trusts_base,
         "Run the base's commands although another machine or user recorded it", NULL},
        {"fail-below", 0, 0, G_OPTION_ARG_FILENAME, &least,
         "Exit with 1 if a new test repeats others or checks nothing; new arcs must weigh this "
         "much (one is 1.25)",
         "X"},
        {"annotate", 0, 0, G_OPTION_ARG_NONE, &annotates,
         "Write GitHub's annotations at the tests' lines, to standard error", NULL},
        {"sarif", 0, 0, G_OPTION_ARG_FILENAME, &sarif, "Write the same as SARIF", "FILE"},
        TK_VERIFICATION_OPTIONS(&verification),
        G_OPTION_ENTRY_NULL};
    if (!tk_options_parse(command, &TK_JUDGING_SYNTAX(entries, TK_ANY_NUMBER), arguments, &options,
                          error))
        return TK_EXIT_BAD_INPUT;
    gating.base_path = base;
    gating.verification = &verification;
    if (!base && !options.operands)
        tk_fail(error, "novelty needs globs for the new tests, or --base STORE, as in: %s",
                command->example);
    else if (base && tk_is_same_file(options.store_path, base))
        tk_fail(error, "--base %s is the store itself: name that of the new tests with --db", base);
    else if (base && sarif && tk_is_same_file(sarif, base))
        tk_fail(error, "%s is the base: name another file", sarif);
    else if (least)
        tk_options_number("--fail-below", least, "", G_MAXDOUBLE, "a number from 0 up",
                          &gating.least, error);
    if (*error || (sarif && !tk_options_check_output(&options, sarif, error)) ||
        !tk_gating_run(&gating, error))
        return TK_EXIT_BAD_INPUT;
    if (tk_verifier_obstacle(verification.verifier))
        tk_notice("no mutant was run: %s", tk_verifier_obstacle(verification.verifier));
    if (!tk_gate_report_annotate(&gating, annotates, sarif, error))
        return TK_EXIT_BAD_INPUT;
    tk_gate_report_print(&gating);
    return status_of(&gating);
}
