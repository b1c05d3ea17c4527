/* Takes snapshots of the git checkout that holds a folder, and compares it with them. */
#pragma once

#include "suite/snapshot.h"

/* NULL outside a checkout. `start` is when the recording began, in microseconds since 1970. */
TkSnapshot *tk_snapshot_take(const char *folder, gint64 start);

/* Whether an untracked file is anything but what a build, testkin or this very command writes. */
gboolean tk_file_may_be_input(const char *path);

/* The paths from `top` of the files that differ from the snapshot. `untracked` has those that git
 * does not know, and that may be inputs. Fails if git lacks the snapshot's revision. */
GPtrArray *tk_snapshot_find_changes(const TkSnapshot *snapshot, const char *top,
                                    const char *const *untracked, GError **error);
