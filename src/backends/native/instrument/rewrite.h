/* Puts probes into a compiler's assembly output.
 *
 * The compilers' own coverage callbacks are not used: a call for each block more than doubles a
 * program's run time before it has counted anything, and cannot tell which arc was taken. */
#pragma once

#include <glib.h>

/* Returns the text with probes, which needs the runtime to follow it. Returns NULL without an
 * error if it has no function to instrument. `flags` are TK_WIRE_FULL and TK_WIRE_OPTIMISED. */
GString *tk_rewrite(const char *text, gsize size, guint flags, GError **error);
