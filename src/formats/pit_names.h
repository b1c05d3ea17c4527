/* Finds the tests of a store by the names that PIT gives them. */
#pragma once

#include "suite/suite.h"

typedef struct TkPitNames TkPitNames;

TkPitNames *tk_pit_names_new(const TkSuite *suite);
void tk_pit_names_free(TkPitNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkPitNames, tk_pit_names_free)

/* The numbers of the tests in a list that bars join. A class, or a method with many invocations,
 * stands for all its tests. The names that the suite lacks are added to the set `unknown`. */
GArray *tk_pit_names_find(const TkPitNames *names, const char *list, GHashTable *unknown);
