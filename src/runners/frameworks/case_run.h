/* One run of a program, and what its report says of the listed cases. */
#pragma once

#include "record/attempt.h"
#include "runners/frameworks/program.h"
#include "runners/frameworks/report.h"

typedef struct {
    TkJobResult result; /* its first test stands for the whole process */
    TkCaseReport *report;
    GPtrArray *cases;    /* in the report's order: the listed TkCase, or else the report's own */
    GHashTable *endings; /* for each of those, the report's */
} TkCaseRun;

typedef enum {
    TK_CASES_PLAINLY,
    TK_CASES_OBSERVED,  /* by the back ends */
    TK_CASES_PATIENTLY, /* none of the chosen ones hangs, so each gets testkin's own time-out */
} TkCaseManner;

/* Runs some cases or, for NULL, all that the user's filters let through. `run` must be cleared
 * either way. */
gboolean tk_case_run(const TkAttempt *attempt, const TkCaseProgram *program,
                     const GPtrArray *chosen, TkCaseManner manner, TkCaseRun *run, GError **error);
void tk_case_run_clear(TkCaseRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkCaseRun, tk_case_run_clear)

static inline TkTest *tk_case_run_whole(const TkCaseRun *run) {
    return run->result.tests->pdata[0];
}

/* Unknown if the report does not tell. */
TkOutcome tk_case_run_outcome(const TkCaseRun *run, const TkCase *listed);
/* Linux limits an argument to 128 kB. */
gboolean tk_cases_fit_a_filter(const GPtrArray *cases);
