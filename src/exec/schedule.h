/* Runs jobs on several threads, in the order listed as far as their constraints allow. */
#pragma once

#include "exec/job.h"

typedef enum {
    TK_JOB_SUCCEEDED,
    TK_JOB_FAILED,
    TK_JOB_STOPS_ALL,
    TK_JOB_DEFERRED, /* it has not run, and goes to the end of the line */
} TkJobEnd;

/* Called on any thread. `failed_setup` is NULL, or the reason not to run the job. */
typedef TkJobEnd (*TkJobFunction)(const TkJob *job, const TkJob *failed_setup, gpointer data);

/* A job that waits for one that is not in `jobs` does not wait. Fails if jobs wait in a circle. */
gboolean tk_schedule(const GPtrArray *jobs, guint threads, TkJobFunction run, gpointer data,
                     GError **error);
