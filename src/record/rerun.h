/* Runs jobs for their outcomes alone. The probes only serve to tell a command's tests apart. */
#pragma once

#include "record/job.h"

typedef struct TkRerun TkRerun;

/* The arguments are as in TkAttemptContext. */
TkRerun *tk_rerun_new(double timeout, int interrupt, const char *java_agent);
void tk_rerun_free(TkRerun *rerun);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkRerun, tk_rerun_free)

/* The job's tests (TkTest), and one of the job's own name if it failed and none of them did.
 * Returns NULL without an error if it was interrupted. Safe on several threads. */
GPtrArray *tk_rerun_job(TkRerun *rerun, const TkJob *job, GError **error);
