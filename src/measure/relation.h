/* How two tests' coverage relates: on arcs where both have any, else on blocks. */
#pragma once

#include "suite/suite.h"

typedef struct TkRelations TkRelations;

TkRelations *tk_relations_new(const TkSuite *suite);
void tk_relations_free(TkRelations *relations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkRelations, tk_relations_free)

/* For each test: "equal", "subset" (`test` lies within it), "superset", "overlap" or "disjoint".
 * The caller frees the array. Safe on several threads. */
const char **tk_relations_row(const TkRelations *relations, guint test);
