/* Finds the cases without which another one fails. They must be neither deleted nor left out. */
#pragma once

#include "runners/frameworks/case_run.h"

/* `order` holds cases as they ran, and the one at `position` passed there but fails alone. Adds
 * those that it needs to the set `needed`: none if it fails again after all that came before it. */
gboolean tk_case_find_needs(const TkAttempt *attempt, const TkCaseProgram *program,
                            const GPtrArray *order, guint position, GHashTable *needed,
                            GError **error);
