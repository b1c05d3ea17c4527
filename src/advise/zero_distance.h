/* Tests that a distance cannot tell apart. They are equally far from every other test, so one can
 * stand for all, and a suite of many copies needs no distance for each pair of them. */
#pragma once

#include "measure/distance.h"

/* For each of the ascending `tests`, the position of an earlier one at distance 0, or its own. That
 * one has its own. It may miss some, which costs only time. The caller frees it. */
guint *tk_zero_distance_find(const TkDistance *distance, TkTests tests);
