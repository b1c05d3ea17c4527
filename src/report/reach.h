/* The lines, calls and endpoints that each of some tests reaches. From these the page can tell what
 * either test of any pair on a map has alone. */
#pragma once

#include "measure/facts/sequences.h"
#include "report/mentions.h"

/* `tests` holds guint. The caller frees the result. */
json_t *tk_reach_describe(const TkSuite *suite, const GArray *tests, gboolean shows_source);
/* The same for only the calls or the endpoints that a criterion compares. */
json_t *tk_reach_of_sequences(const TkSequences *sequences, TkDomain domain, const GArray *tests);
