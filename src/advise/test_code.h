/* Which tests depend on which pieces of test code, for the languages whose test code has no probes.
 *
 * A test depends on its own function, on the fixtures that it was seen to use, on its class, and on
 * all that these name in turn. Names are not resolved, so two pieces of one name both count. */
#pragma once

#include "advise/impact.h"

typedef struct TkTestCodeMap TkTestCodeMap;

TkTestCodeMap *tk_test_code_map_new(const TkSuite *suite);
void tk_test_code_map_free(TkTestCodeMap *map);

/* A piece that was changed, added or removed. */
typedef struct {
    const char *file;
    TkLineRange lines; /* in the new text; 0 if it is gone */
    gboolean adds_test;
    GPtrArray *versions;
} TkPieceChange;

/* Takes in the new text of a file, which need not have had an old one. */
void tk_test_code_map_revise(TkTestCodeMap *map, const char *name, const char *text);
/* Of TkPieceChange. */
const GArray *tk_test_code_map_changes(const TkTestCodeMap *map);

/* These raise `touches`, once all files are revised. The second is for the pieces that may find a
 * function of the code under test without naming it. */
TkReach tk_test_code_map_follow(TkTestCodeMap *map, const TkPieceChange *change, TkTouch *touches);
TkReach tk_test_code_map_follow_reflection(TkTestCodeMap *map, const char *name, TkTouch *touches);

/* The word by which other code names a file: a module's name, or a class's. */
char *tk_file_stem(const char *file);
