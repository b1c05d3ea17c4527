/* How two tests' coverage relates: on arcs where both have any, else on blocks. */
#pragma once

#include "measure/distance.h"

typedef struct TkRelations TkRelations;

/* Uses the sets that `distance` has already, so that must outlive it. */
TkRelations *tk_relations_new(const TkDistance *distance);
void tk_relations_free(TkRelations *relations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkRelations, tk_relations_free)

/* For each of the ascending others: "equal", "subset" (`test` lies within it), "superset",
 * "overlap" or "disjoint". The caller frees the array. */
const char **tk_relations_row(const TkRelations *relations, guint test, TkTests others);
