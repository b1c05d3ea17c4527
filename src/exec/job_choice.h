/* A selection for a runner that lists a folder, and can only choose whole jobs. */
#pragma once

#include "exec/selection.h"

/* What one recorded command lists now. Shards of a suite may each have had their own filter. */
typedef struct {
    const char *folder;
    GStrv command; /* as TkLaunch.listed_by; or NULL */
    GPtrArray *jobs;
    gboolean *must_run; /* for each job: it holds a chosen test, or is new */
} TkJobChoice;

/* At least one TkJobChoice, all for the same folder. */
GPtrArray *tk_job_choices(TkSelection *selection, const TkRunner *runner, GError **error);

/* Such a runner's TkRunner.unit_of. */
char *tk_job_unit_of(const TkTest *test);
