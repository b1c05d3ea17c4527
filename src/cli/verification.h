/* What the commands that run mutants have in common: their options, and a suite with its verifier.
 */
#pragma once

#include "cli/options.h"
#include "verify/findings.h"

enum {
    /* For a command whose job is not to verify, but which first runs what is missing. */
    TK_SECONDS_UNASKED = 600
};

typedef struct {
    TkVerifierOptions choices;
    int threads;
    char *budget;
    char *root;
    TkSuite *suite;
    TkVerifier *verifier;
} TkVerification;

#define TK_VERIFICATION_INIT(most_seconds)                                                         \
    { {.may_run = TRUE, .seconds = (most_seconds)}, (int)g_get_num_processors() }

void tk_verification_clear(TkVerification *verification);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkVerification, tk_verification_clear)

GOptionEntry tk_mutant_jobs_option(TkVerification *verification);
GOptionEntry tk_mutant_budget_option(TkVerification *verification);
GOptionEntry tk_no_sandbox_option(TkVerification *verification);
GOptionEntry tk_no_verify_option(TkVerification *verification);
/* For a list of entries. */
#define TK_VERIFICATION_OPTIONS(verification)                                                      \
    tk_no_verify_option(verification), tk_mutant_jobs_option(verification),                        \
        tk_mutant_budget_option(verification), tk_no_sandbox_option(verification)

/* Makes the suite, with what `flags` ask for besides, and its verifier. */
gboolean tk_verification_load(TkVerification *verification, const TkOptions *options,
                              TkLoadFlags flags, GError **error);
/* The same in two steps, between which the suite may gain tests. The first drops any earlier suite.
 */
gboolean tk_verification_load_suite(TkVerification *verification, const TkOptions *options,
                                    TkLoadFlags flags, GError **error);
void tk_verification_start(TkVerification *verification);
void tk_verification_clear_progress(void);

/* After the runs, it takes their progress off the screen. Returns its argument. */
static inline gboolean tk_verification_end(gboolean has_succeeded) {
    tk_verification_clear_progress();
    return has_succeeded;
}

/* The columns verdict, mutants_tried and mutants_killed. */
void tk_add_verdict_cells(TkTable *table, const TkFinding *finding);
