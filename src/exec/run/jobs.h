/* Runs jobs in the order of their tests. */
#pragma once

#include "exec/run/state.h"

/* As TkRunner.unit_of: for whole jobs, and for jobs that run in waves where they can. */
char *tk_run_job_of(const TkTest *test);
char *tk_run_unit_of(const TkTest *test);

/* Takes the tests that no job runs out of every selection, and names them. Fails if that is all. */
gboolean tk_run_leave_out_unlisted(TkOrderer *orderer, const GPtrArray *jobs,
                                   const TkRunObserver *observer, GError **error);

/* `picks` (TkPick) are the tests to run. Jobs that the store does not know run first. After an
 * interrupt, each test has a result all the same. */
gboolean tk_run_jobs(TkRunState *state, const GPtrArray *jobs, const GArray *picks, guint threads,
                     GError **error);
