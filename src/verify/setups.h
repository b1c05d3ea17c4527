/* How each test is started on a mutant: by which job, and in which sandbox. */
#pragma once

#include "verify/mutator.h"

typedef struct TkSetups TkSetups;

/* Lists the jobs of the tests that `is_wanted` marks, and tries the sandbox. */
TkSetups *tk_setups_new(const TkSuite *suite, const gboolean *is_wanted, const char *root,
                        gboolean is_unconfined, GError **error);
void tk_setups_free(TkSetups *setups);

/* Fills all but the deadline, with what lasts as long as `setups`. Fails with TK_ERROR_NOT_STARTED
 * if the runner no longer runs the test as it was recorded. */
gboolean tk_setups_get(TkSetups *setups, const TkTest *test, TkBenchSetup *setup, GError **error);
