/* Finds equal tests, and brings like ones together, without comparing pairs. */
#pragma once

#include "measure/shrink.h"

/* For each test, the first that has the same list of elements. The caller frees it. */
guint *tk_copies_find(const TkElements *elements);
/* Orders a GArray of tests so that near copies mostly follow each other. */
void tk_copies_gather(const TkShrunk *shrunk, GArray *tests);
