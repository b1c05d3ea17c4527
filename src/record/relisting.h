/* The jobs that run a stored suite again. Each function gives a list of TkJob, or NULL. */
#pragma once

#include "record/job.h"
#include "suite/suite.h"

/* Asks each recording's runner anew, since the store is older than the suite, and does not know how
 * a test is judged or what it waits for. */
GPtrArray *tk_jobs_as_recorded(const TkSuite *suite, GError **error);

/* Makes the stored commands and listings refer to a copy of the project in another folder. */
gboolean tk_suite_relocate(TkSuite *suite, const char *old_root, const char *new_root,
                           GError **error);

/* One for each test, with its name in place of each {} and in the variable TESTKIN_TEST. */
GPtrArray *tk_jobs_from_template(const TkSuite *suite, const char *const *command, GError **error);
