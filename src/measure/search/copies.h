/* Finds equal tests without comparing pairs. */
#pragma once

#include "measure/elements.h"

/* For each test, the first that has the same list of elements. The caller frees it. */
guint *tk_copies_find(const TkElements *elements);
