/* Gathers the blocks and arcs of many tests, in any order. What exceeds a fixed amount of memory
 * waits in a temporary file. */
#pragma once

#include "suite/profile.h"

typedef struct TkTally TkTally;

TkTally *tk_tally_new(guint most_items_in_memory);
void tk_tally_free(TkTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkTally, tk_tally_free)

/* Accounts are numbered from 0. `kind` is that of blocks or of arcs. */
void tk_tally_add(TkTally *tally, guint account, TkKind kind, TkFeature feature, guint64 count);
/* Adds an account to a profile, once all has been gathered. Also reports any earlier failure. */
gboolean tk_tally_take(TkTally *tally, guint account, TkProfile *profile, GError **error);
