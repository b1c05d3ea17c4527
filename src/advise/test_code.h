/* Which tests depend on which pieces of test code, for the languages whose test code has no probes.
 *
 * A test depends on its own function, on the fixtures that it was seen to use, on its class, and on
 * all that these name in turn. Names are not resolved, so two pieces of one name both count.
 *
 * What a change reaches:
 *
 * - A test, with its decorators, annotations and inner comments: That test, also in the classes
 *   that inherit it.
 * - A helper, a fixture, a constant, a type or an imported name: The tests that use or name it,
 *   and those nearby that use reflection.
 * - A set-up method, a field or another member of a class: The tests of that class and of its
 *   subclasses, and those that name the class.
 * - What runs without being named, such as an `autouse` fixture, `pytestmark`, `TestMain`, or a
 *   helper that nothing names: The tests of its file or Go package. In a file without tests,
 *   such as `conftest.py`, all.
 * - Any other statement at the top of a Python file, a hook of pytest's, or a Java class with an
 *   annotation such as `@Configuration`: All.
 * - A new file that the runner takes for tests by its name: The same as adding all that it holds
 *   to an empty file.
 *
 * A test that was imported, or recorded as a whole command of one of these languages, is reached
 * by every change to test code. */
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
