/* The distance between each two of some tests. */
#pragma once

#include "advise/linkage.h"
#include "measure/distance.h"
#include "util/memory.h"

/* Laid out by tk_pair_index(), for ascending `tests`. On this thread alone. */
void tk_matrix_fill(const TkDistance *distance, TkTests tests, double *matrix);
/* The same, by all threads of the whole team (measure/search/team.h). */
TkMatrix *tk_matrix_new(const TkDistance *distance, TkTests tests);

static inline double tk_matrix_bytes(guint count) {
    return (double)tk_pair_index(count, 0) * sizeof(double);
}
