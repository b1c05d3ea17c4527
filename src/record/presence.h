/* Whether a recorded test is still there to be run. */
#pragma once

#include "suite/suite.h"

typedef enum {
    TK_PRESENCE_UNKNOWN,
    TK_PRESENT,
    TK_GONE,
} TkPresence;

/* Remembers the files that it has read. */
typedef struct TkPresences TkPresences;

TkPresences *tk_presences_new(void);
void tk_presences_free(TkPresences *presences);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkPresences, tk_presences_free)

/* Adds what the next function goes by: the function that holds the test, and its file's hash.
 * A last line of 0 becomes that function's. */
void tk_definition_complete(TkPresences *presences, const char *root, TkDefinition *definition);
/* By its definition. A case of a function is present as long as that function is. */
TkPresence tk_presence_in_source(TkPresences *presences, const char *root, const TkTest *test);
/* For one of many tests in a native program. */
TkPresence tk_presence_in_programs(TkPresences *presences, const TkTest *test);
/* For a suite that a runner lists. */
TkPresence tk_presence_in_listing(TkPresences *presences, const TkTest *test);
