/* The weight that some tests share with some members of an index. Safe on several threads. */
#pragma once

#include "measure/search/index.h"

/* Fills `shared` with a row for each of the tests in `rows`, and in it an entry for each of the
 * ascending `members`. */
void tk_tile(const TkIndex *index, TkTests rows, TkTests members, guint32 *shared);
/* The same for `count` members from `first` on. */
void tk_tile_run(const TkIndex *index, TkTests rows, guint first, guint count, guint32 *shared);

/* About how many nanoseconds a row takes: against a run of members, and against single ones. These
 * only choose between ways to one result. */
double tk_tile_time_of_run(const TkIndex *index, guint test, guint count);
double tk_tile_time_of_pairs(const TkIndex *index, guint count);
