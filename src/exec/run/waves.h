/* Some runners are too slow to start for each test. So their tests run in a few waves,
 * the best in the first and smallest. */
#pragma once

#include "exec/run/state.h"

gboolean tk_runs_in_waves(const TkJob *job);
/* Returns FALSE if nothing more can run. */
gboolean tk_run_waves(TkRunState *state, const TkUnit *whole);
