/* URI patterns, from Hyperion's list of rest_api_regex/1 facts or from an OpenAPI file in JSON. */
#pragma once

#include "suite/uri_patterns.h"

/* Adds them after those that `patterns` has. */
gboolean tk_uri_patterns_read(const char *path, TkUriPatterns *patterns, GError **error);
