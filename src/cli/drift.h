/* What has changed since the recording, although the diff in hand does not say so: the store may be
 * older than the revision that a diff starts from, and git shows no untracked file. */
#pragma once

#include "cli/options.h"

/* These add to a list of TkFileDiff. */

/* The untracked source files that are newer than the latest profile. */
gboolean tk_drift_add_new_sources(GPtrArray *diffs, const char *store_path, GError **error);
/* The files whose text differs from the store's, and with `asks_git` all others that have changed.
 */
gboolean tk_drift_add(GPtrArray *diffs, const TkSuite *suite, const char *store_path,
                      gboolean asks_git, GError **error);
