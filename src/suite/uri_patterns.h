/* Patterns that say which URIs are one endpoint. */
#pragma once

#include <glib.h>

enum {
    TK_MOST_PATTERN_STEPS = 1000000
};

typedef struct TkUriPatterns TkUriPatterns;

TkUriPatterns *tk_uri_patterns_new(void);
void tk_uri_patterns_free(TkUriPatterns *patterns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkUriPatterns, tk_uri_patterns_free)

/* `expression` is a PCRE2 pattern, `name` is what its endpoint is called, and `place` is where it
 * was written. */
gboolean tk_uri_patterns_add(TkUriPatterns *patterns, const char *expression, const char *name,
                             const char *place, GError **error);

/* The name of the first pattern that matches, or else `uri` itself. Returns NULL if a pattern takes
 * more steps than the limit. */
const char *tk_uri_patterns_find(TkUriPatterns *patterns, const char *uri, GError **error);
/* FALSE past the last, and if `patterns` is NULL. */
gboolean tk_uri_patterns_get(const TkUriPatterns *patterns, guint index, const char **expression,
                             const char **name);
