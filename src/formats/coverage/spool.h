/* Gathers the blocks and arcs of many tests, in any order. What exceeds a fixed amount of memory
 * waits in a temporary file. */
#pragma once

#include "suite/profile.h"

typedef struct TkSpool TkSpool;

TkSpool *tk_spool_new(guint most_items_in_memory);
void tk_spool_free(TkSpool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkSpool, tk_spool_free)

/* Accounts are numbered from 0. `kind` is that of blocks or of arcs. */
void tk_spool_add(TkSpool *spool, guint account, TkKind kind, TkFeature feature, guint64 count);
/* Adds an account to a profile, once all has been gathered. Also reports any earlier failure. */
gboolean tk_spool_take(TkSpool *spool, guint account, TkProfile *profile, GError **error);
