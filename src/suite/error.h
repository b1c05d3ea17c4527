/* The one error domain. A message names the place, the cause and the way out. */
#pragma once

#include <glib.h>

/* Sets `error` and returns FALSE, so that a failing function can end in one statement. */
gboolean tk_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
