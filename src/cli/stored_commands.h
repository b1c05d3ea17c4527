/* A store may come from anyone, so what it would have testkin run is shown first. */
#pragma once

#include "cli/table.h"
#include "suite/suite.h"

/* `is_wanted` has a flag for each test, or is NULL for all. None is told twice. */
void tk_stored_commands_tell(const TkSuite *suite, const gboolean *is_wanted);
/* As a table: each test's own command, and what lists the suite again. */
void tk_stored_commands_print(const TkSuite *suite, const gboolean *is_wanted,
                              TkTableFormat format);
/* The same for jobs (TkJob) that the user has named. */
void tk_job_commands_print(const GPtrArray *jobs, TkTableFormat format);
