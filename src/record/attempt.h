/* One run of one job, from starting its command to its tests. */
#pragma once

#include "exec/job.h"
#include "record/session.h"

struct TkAttempt {
    TkSession *session;
    const TkJob *job;
    const TkRunner *runner; /* NULL for a plain command */
};

struct TkJobResult {
    GPtrArray *tests;        /* of TkTest, with distinct names and one run each */
    gboolean has_boundaries; /* a back end has told them apart within one process */
    gboolean has_code_outside_tests;
    char *unexplained_failure; /* why the command failed, if none of its tests is to blame */
    const char *gap;           /* why all their profiles are partial; or NULL */
};

void tk_job_result_clear(TkJobResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkJobResult, tk_job_result_clear)

/* For a job that is not run: one test with an outcome and no profile. */
TkJobResult tk_job_result_refused(const TkJob *job, TkOutcome outcome, const char *reason);
/* The job as one test, judged by how its process ended, and so far without a profile. */
TkJobResult tk_job_result_whole(const TkJob *job, const TkProcessResult *process);
/* Takes `tests`, which replace those that it had. */
void tk_job_result_set_tests(TkJobResult *result, GPtrArray *tests);

/* Runs the job as one test that no back end watches. */
gboolean tk_attempt_unobserved(const TkJob *job, double timeout, TkJobResult *result,
                               GError **error);
/* What a runner without its own `run` gets. */
gboolean tk_attempt_as_it_stands(const TkAttempt *attempt, TkJobResult *result, GError **error);

/* Fails if no more jobs can run. After an interrupt, `result` may hold the tests that had finished.
 * Safe on several threads. */
gboolean tk_attempt(TkSession *session, const TkJob *job, TkJobResult *result, GError **error);
