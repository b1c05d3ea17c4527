#include "cli/messages.h"
#include "cli/progress.h"
#include "cli/verification.h"
#include "formats/formats.h"
#include "report/mutation_report.h"
#include "util/error.h"
#include "util/stage.h"

static gboolean export_mutants(const TkOptions *options, GError **error) {
    g_auto(TkVerification) verification = TK_VERIFICATION_INIT(TK_SECONDS_UNASKED);
    verification.choices.may_run = FALSE;
    if (!tk_verification_load(&verification, options, TK_LOAD_VALUES, error))
        return FALSE;
    if (!tk_verifier_can_judge_any(verification.verifier))
        return tk_fail(error,
                       "%s: the store holds no results on the current mutants: run \"testkin "
                       "verify --all\" first",
                       options->store_path);
    gboolean is_complete = FALSE;
    g_autoptr(json_t) report =
        tk_mutation_report_make(verification.verifier, TK_VERSION, &is_complete);
    if (!is_complete)
        tk_notice("some tests have not been run on all their mutants: \"testkin verify --all\" "
                  "does that");
    json_dumpf(report, stdout, JSON_COMPACT);
    putchar('\n');
    return TRUE;
}

TkExit tk_command_export(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &(TkSyntax){NULL, 1, 1}, arguments, &options, error))
        return TK_EXIT_BAD_INPUT;
    if (g_str_equal(options.operands[0], "mutants"))
        return export_mutants(&options, error) ? TK_EXIT_DONE : TK_EXIT_BAD_INPUT;
    g_autoptr(GError) cause = NULL;
    const TkFormat *format = tk_format_find(options.operands[0], &cause);
    if (cause)
        tk_fail(error, "%s, mutants", cause->message);
    g_autoptr(TkSuite) suite =
        !format               ? NULL
        : format->holds_facts ? tk_options_load_facts(&options, error)
                              : tk_options_load(&options, TK_LOAD_VALUES | TK_LOAD_SLICES, error);
    if (!suite)
        return TK_EXIT_BAD_INPUT;
    tk_progress_yield_to_output();
    TK_STAGE("exporting");
    format->write(suite, stdout);
    return TK_EXIT_DONE;
}
