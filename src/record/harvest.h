/* Turns the tallies of a test into its profile. */
#pragma once

#include "record/catalog.h"
#include "record/channel.h"
#include "suite/profile.h"

/* `views` holds TkTallyView rows. Compared values, time slices and def-use pairs are only kept if
 * every function in scope recorded them, and `is_light` does not ask to drop them. */
void tk_harvest(TkChannel *channel, TkCatalog *catalog, const GArray *views, gboolean is_light,
                TkProfile *profile);
