#pragma once

#include <glib.h>

/* `prefixes` ends with NULL. */
static inline gboolean tk_has_any_prefix(const char *text, const char *const *prefixes) {
    while (*prefixes && !g_str_has_prefix(text, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

static inline const char *tk_plural(guint count) {
    return count == 1 ? "" : "s";
}
