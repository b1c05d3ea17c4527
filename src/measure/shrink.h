/* What need not be compared twice: elements that always come together, and equal tests. Real
 * profiles have many of both, as one branch decides a whole run of blocks, counts and values. */
#pragma once

#include "measure/elements.h"

/* For each element, the lowest that is held by exactly the same tests. The caller frees it. */
guint32 *tk_shrink_elements(const TkElements *elements);
/* For each test, the first that has the same list of elements. The caller frees it. */
guint *tk_shrink_tests(const TkElements *elements);
