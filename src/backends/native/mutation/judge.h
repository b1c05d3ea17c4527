/* What one run of a command says of one of its tests. */
#pragma once

#include "backends/native/mutation/station.h"

/* For a run that is whole, or whose test has told its own outcome. The result is a kill,
 * TK_MUTANT_FAILED_SETUP, TK_MUTANT_SURVIVED if the test passed, or TK_MUTANT_NOT_RUN if nothing
 * failed although it did not run. `cause` may be NULL, and else gets a line that the caller frees.
 */
TkMutantStatus tk_judge_run(const TkJob *job, const TkWireSubject *subject, const TkStationRun *run,
                            char **cause);
