/* Tests that ran another text of a file than the store has: their program was older than its
 * source, or only other tests were recorded after an edit. What has changed for them is not known.
 */
#pragma once

#include "suite/suite.h"

typedef struct {
    const char *file;
    GArray *tests; /* of guint, with repeats */
    gboolean runs_outside_tests;
} TkOutdated;

/* Of TkOutdated, by file. */
GArray *tk_outdated_find(const TkSuite *suite);
