/* Instrumented processes that outlive their test, such as a server that a fixture starts.
 * What they do for later tests reaches no profile, so those profiles are incomplete. */
#pragma once

#include "backends/native/channel.h"

/* Waits a moment for a test's last processes to end. Returns whether some still run. */
gboolean tk_orphans_outlive(const TkChannel *channel);

/* A number that changes whenever a block runs in any of `channels` (TkChannel). */
guint64 tk_orphans_activity(const GPtrArray *channels);
