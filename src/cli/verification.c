#include "cli/verification.h"

#include "cli/checkout.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "cli/stored_commands.h"
#include "util/error.h"
#include "verify/reasons.h"

#include <math.h>
#include <unistd.h>

enum {
    MICROSECONDS_BETWEEN_BARS = 100 * 1000,
    MICROSECONDS_BETWEEN_LINES = 30 * G_USEC_PER_SEC,
};

void tk_verification_clear(TkVerification *verification) {
    g_clear_pointer(&verification->verifier, tk_verifier_free);
    g_clear_pointer(&verification->suite, tk_suite_free);
    g_clear_pointer(&verification->budget, g_free);
    g_clear_pointer(&verification->root, g_free);
}

GOptionEntry tk_mutant_jobs_option(TkVerification *verification) {
    return (GOptionEntry){"jobs",
                          'j',
                          .arg = G_OPTION_ARG_INT,
                          &verification->threads,
                          "Run this many mutants at once (default: one for each core)",
                          "N"};
}

GOptionEntry tk_mutant_budget_option(TkVerification *verification) {
    return (GOptionEntry){"budget", .arg = G_OPTION_ARG_FILENAME, &verification->budget,
                          "Run mutants for at most this long, such as 90s or 1h30m", "TIME"};
}

GOptionEntry tk_no_sandbox_option(TkVerification *verification) {
    return (GOptionEntry){"no-sandbox", .arg = G_OPTION_ARG_NONE,
                          &verification->choices.is_unconfined,
                          "Run mutants unconfined, although they may do anything"};
}

GOptionEntry tk_no_verify_option(TkVerification *verification) {
    return (GOptionEntry){"no-verify", .flags = G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE,
                          &verification->choices.may_run, "Run no mutants"};
}

static gint64 latest_progress;

/* A bar on a terminal; elsewhere, as in a CI log, a line now and then. */
static void show_progress(guint done, guint count) {
    gint64 now = g_get_monotonic_time();
    gboolean is_first = latest_progress == 0;
    if (!is_first && now - latest_progress < MICROSECONDS_BETWEEN_BARS)
        return;
    if (is_first)
        tk_notice(
            "running tests on mutants; results are stored as they come, so Ctrl-C loses none");
    if (isatty(STDERR_FILENO))
        tk_progress_show_stage("running tests on mutants", done, count);
    else if (!is_first && now - latest_progress >= MICROSECONDS_BETWEEN_LINES)
        tk_notice("%u of %u checks done", done, count);
    else if (!is_first)
        return;
    latest_progress = now;
}

void tk_verification_clear_progress(void) {
    if (latest_progress != 0)
        tk_progress_clear();
}

static gboolean has_recipes(const TkSuite *suite) {
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (tk_suite_test(suite, test)->recipe)
            return TRUE;
    }
    return FALSE;
}

gboolean tk_verification_load_suite(TkVerification *verification, const TkOptions *options,
                                    TkLoadFlags flags, GError **error) {
    TkVerifierOptions *choices = &verification->choices;
    g_clear_pointer(&verification->verifier, tk_verifier_free);
    g_clear_pointer(&verification->suite, tk_suite_free);
    g_clear_pointer(&verification->root, g_free);
    if (verification->budget)
        choices->seconds = tk_options_seconds(verification->budget);
    if (verification->budget && (isnan(choices->seconds) || choices->seconds <= 0))
        return tk_fail(error, "--budget takes a time above 0 (90s, 5m, 1h30m), not \"%s\"",
                       verification->budget);
    if (!tk_options_check_threads(verification->threads, error))
        return FALSE;
    verification->suite = tk_options_load(options, flags | TK_LOAD_FOR_VERIFYING, error);
    if (verification->suite && has_recipes(verification->suite))
        verification->root =
            tk_checkout_find(options, verification->suite, &choices->has_moved, error);
    choices->store_path = options->store_path;
    return *error == NULL;
}

void tk_verification_start(TkVerification *verification) {
    TkVerifierOptions *choices = &verification->choices;
    choices->root = verification->root;
    choices->threads = verification->threads;
    choices->show_progress = show_progress;
    choices->show_commands = tk_stored_commands_tell;
    verification->verifier = tk_verifier_new(verification->suite, choices);
}

gboolean tk_verification_load(TkVerification *verification, const TkOptions *options,
                              TkLoadFlags flags, GError **error) {
    if (!tk_verification_load_suite(verification, options, flags, error))
        return FALSE;
    tk_verification_start(verification);
    return TRUE;
}

void tk_add_verdict_cells(TkTable *table, const TkFinding *finding) {
    tk_table_add_text(table, tk_verdict_name(finding->verdict));
    if (tk_is_verified(finding->verdict) || finding->verdict == TK_VERDICT_KILLS_NOTHING) {
        tk_table_add_integer(table, finding->tried);
        tk_table_add_integer(table, finding->killed);
    } else {
        tk_table_add_text(table, NULL);
        tk_table_add_text(table, NULL);
    }
}
