/* Numbers 64-bit keys 0, 1, 2, ... in order of first sight.
 * Every feature of every test passes through here, which is too often for a GHashTable. */
#pragma once

#include <glib.h>

typedef struct TkNumbering TkNumbering;

TkNumbering *tk_numbering_new(void);
void tk_numbering_free(TkNumbering *numbering);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkNumbering, tk_numbering_free)

guint32 tk_numbering_add(TkNumbering *numbering, guint64 key);
guint32 tk_numbering_size(const TkNumbering *numbering);
