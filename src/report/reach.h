/* The lines, calls and endpoints that each of some tests reaches. From these the page can tell what
 * either test of any pair on a map has alone. */
#pragma once

#include "report/mentions.h"

/* `tests` holds guint. The caller frees the result. */
json_t *tk_reach_describe(const TkSuite *suite, const GArray *tests, gboolean shows_source);
