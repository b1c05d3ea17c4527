/* Turns the counter sets of a test into its profile. */
#pragma once

#include "backends/native/channel.h"
#include "backends/native/probe_map.h"
#include "suite/profile.h"

/* `views` holds TkCounterSetView rows. Compared values, time slices and def-use pairs are only kept
 * if every function in scope recorded them, and `is_light` does not ask to drop them. `traces` gets
 * a TkFunctionTrace for each view. */
void tk_harvest(TkChannel *channel, TkProbeMap *probe_map, const GArray *views, gboolean is_light,
                TkProfile *profile, GArray *traces);
