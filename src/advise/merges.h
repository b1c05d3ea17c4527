/* The merges of a suite's tests up to some height, with as small a matrix as will do. */
#pragma once

#include "advise/linkage.h"
#include "measure/distance.h"

/* TkMerge rows of positions in the ascending `tests`, lowest first: all up to `height`, and perhaps
 * more. Under complete linkage, those up to `height` are in the order of the whole tree. Fails if
 * they cannot be found in the memory that is free. The whole team takes part. */
GArray *tk_merges_within(const TkDistance *distance, TkTests tests, TkLinkage linkage,
                         double height, GError **error);
