/* Runs jobs in the order of their tests. */
#pragma once

#include "cli/run_state.h"

/* `picks` (TkPick) are the tests to run. Jobs that the store does not know run first. */
gboolean tk_run_jobs(TkRunState *state, const GPtrArray *jobs, const GArray *picks, guint threads,
                     GError **error);
