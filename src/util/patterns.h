/* Regular expressions that are used again and again. To compile one takes far longer than a match.
 */
#pragma once

#include <glib.h>

/* It is compiled once, and lasts as long as the program. Safe on several threads. */
GRegex *tk_pattern(const char *pattern, GRegexCompileFlags flags);

static inline gboolean tk_matches(const char *pattern, const char *text, GRegexCompileFlags flags) {
    return g_regex_match(tk_pattern(pattern, flags), text, 0, NULL);
}
