/* How two tests' coverage relates: on arcs where both have any, else on blocks. */
#pragma once

#include "suite/profile.h"

/* "equal", "subset" (the first within the second), "superset", "overlap" or "disjoint". */
const char *tk_relation(const TkProfile *first, const TkProfile *second);
