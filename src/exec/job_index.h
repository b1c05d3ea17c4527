/* Finds the job that holds a stored test. */
#pragma once

#include "exec/job.h"

/* A table that points into `jobs`. */
GHashTable *tk_job_index_new(const GPtrArray *jobs);
/* NULL if no job has that test. */
TkJob *tk_job_index_find(GHashTable *index, const TkTest *test);
/* Whether an equal job stands for this one, as when two filters have both listed it. */
gboolean tk_job_index_has_twin(GHashTable *index, const TkJob *job);
